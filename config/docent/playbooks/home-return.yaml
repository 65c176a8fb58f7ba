# Plays in place of home-morning once the visitor has been to another zone since.
version: 1
when: return
zone: home
title:
  en: Home again
  ko: 다시 집으로
text:
  en: The lights are low and the house is quiet. You did a lot today.
  ko: 조명은 은은하고 집은 고요해요. 오늘 참 많은 일을 했어요.
picture: home-evening.svg
brief: |
  Welcome the visitor back and close the day. Use what you remember: their music, their
  drink, where they went. Offer ways to wind down; the robot can bring a drink. Then
  invite them to finish the visit and read the diary.
default:
  say:
    en: Welcome back. How would you like to wind down?
    ko: 어서 와요. 하루를 어떻게 마무리할까요?
  robot: [goto, look_at]
options:
  water:
    label:
      en: A glass of water, please
      ko: 물 한 잔 부탁해
    say:
      en: Just right after the park. When a robot brings something, let it stop before you step up.
      ko: 공원에 다녀왔으니 딱 좋죠. 로봇이 물건을 가져오면 멈춘 뒤에 다가가 주세요.
    robot:
      - capability: bring
        name: drink
  tomorrow:
    label:
      en: What's on tomorrow?
      ko: 내일 일정은?
    say:
      en: Nothing before ten. Sleep in, and I'll handle the morning.
      ko: 열 시까지는 아무것도 없어요. 아침은 제게 맡기고 푹 자요.
  goodnight:
    label:
      en: Call it a day
      ko: 오늘은 여기까지
    say:
      en: Good night. Finish the visit whenever you like, and I'll write our diary.
      ko: 잘 자요. 관람을 마치면 우리의 일기를 써 드릴게요.
    remember: {mood: calm}
diary:
  en: By evening we were home again.
  ko: 저녁에는 다시 집으로 돌아왔어요.
