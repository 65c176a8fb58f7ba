version: 1
when: incident
zone: home
title:
  en: The cat is up to something
  ko: 고양이가 사고를 쳤어요
text:
  en: Back at home, a flowerpot has just left its shelf.
  ko: 집에서 화분 하나가 방금 선반을 떠났어요.
picture: pet.svg
brief: |
  A light, staged scene: the cat has knocked over a flowerpot while the visitor is out.
  Send the home robot to x 16, y 11 to look, and offer playful ways to deal with it.
default:
  say:
    en: Nobody is hurt, and nobody is sorry. What shall I do?
    ko: 다친 이도 없고 반성하는 이도 없네요. 어떻게 할까요?
  robot:
    - {capability: goto, x: 16, y: 11}
options:
  distract:
    label:
      en: Distract the cat
      ko: 고양이 관심 돌리기
    say:
      en: A little chime should do it. The other pots are safe for now.
      ko: 종소리 한 번이면 될 거예요. 남은 화분은 당분간 안전해요.
    robot:
      - capability: sound
        name: chime
  later:
    label:
      en: Leave it until I'm back
      ko: 돌아가서 치울게
    say:
      en: Enjoy your walk. I'll keep watch over the scene of the crime.
      ko: 산책 잘 하세요. 사건 현장은 제가 지키고 있을게요.
diary:
  en: The cat made mischief meanwhile.
  ko: 그사이 고양이는 장난을 쳤고요.
