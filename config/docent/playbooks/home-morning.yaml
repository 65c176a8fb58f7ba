version: 1
when: entry
zone: home
title:
  en: Morning at home
  ko: 집에서 맞는 아침
text:
  en: Today holds a client meeting, coffee with a friend and a run in the park. There's no time to change.
  ko: 오늘은 고객 미팅, 친구와 커피, 공원 달리기가 있어요. 갈아입을 시간은 없고요.
picture: home-morning.svg
brief: |
  Help the visitor get ready. They have three appointments and cannot change between
  them: a client meeting (smart), coffee with a friend (relaxed) and a run in the park
  (easy to move in). Offer outfits that each suit all three, and the weather. When
  they pick one, say how it meets each dress code. The robot can bring an umbrella.
default:
  say:
    en: Good morning! I found outfits that suit all three. Which feels like you?
    ko: 좋은 아침이에요! 세 일정에 모두 어울리는 옷을 골라 봤어요. 어느 쪽이 끌려요?
  robot: [goto, look_at]
options:
  blazer:
    label:
      en: Stretch blazer and trainers
      ko: 스트레치 재킷과 운동화
    say:
      en: Sharp for the meeting, easy for coffee. Slip the blazer off and you're ready to run.
      ko: 미팅에서는 단정하고 카페에서는 편안해요. 재킷만 벗으면 바로 달릴 수 있고요.
    picture: outfit.svg
    diary:
      en: We chose one blazer for three plans.
      ko: 재킷 하나로 세 일정을 준비했어요.
  knit:
    label:
      en: Fine knit and tapered joggers
      ko: 얇은 니트와 조거 슬랙스
    say:
      en: The knit looks tidy across a desk and cosy over a cup, and those trousers can run.
      ko: 니트는 회의실에서 깔끔하고 카페에서 포근해요. 이 바지라면 달리기도 문제없어요.
    picture: outfit.svg
    diary:
      en: We chose a soft knit for a full day.
      ko: 긴 하루를 위해 포근한 니트를 골랐어요.
  umbrella:
    label:
      en: Fetch my umbrella
      ko: 우산 챙겨 줘
    say:
      en: Good thinking, with so much of the day outdoors. When a robot brings something, let it stop before you step up.
      ko: 밖에 오래 있을 테니 좋은 생각이에요. 로봇이 물건을 가져오면 멈춘 뒤에 다가가 주세요.
    robot:
      - capability: bring
        name: umbrella
diary:
  en: Our day began at home.
  ko: 집에서 하루를 시작했어요.
