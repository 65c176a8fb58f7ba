version: 1
when: entry
zone: cafe
title:
  en: The cafe
  ko: 카페
text:
  en: There's a table by the window, and a little time before your friend arrives.
  ko: 창가에 자리가 있어요. 친구가 올 때까지 잠깐 여유가 있네요.
picture: cafe.svg
brief: |
  Have the robot walk over and look at the visitor. Recommend drinks that suit their
  mood, the weather and the time of day, and remember the one that they choose. Someone
  tired may want coffee in the morning, but not in the evening.
default:
  say:
    en: Welcome in. What would you like to drink?
    ko: 어서 오세요. 무엇을 마실까요?
  robot: [goto, look_at]
options:
  latte:
    label:
      en: A warm latte
      ko: 따뜻한 라테
    say:
      en: A good choice for a long day. Smooth, and not too strong before a run.
      ko: 긴 하루에 딱이에요. 부드러워서 달리기 전에도 부담 없어요.
    picture: coffee.svg
    remember: {drink: latte}
    diary:
      en: We lingered over a latte.
      ko: 라테 한 잔의 여유를 즐겼어요.
  tea:
    label:
      en: Citron tea
      ko: 향긋한 유자차
    say:
      en: Bright, sweet and free of caffeine. Take your time with it.
      ko: 상큼하고 달콤한 데다 카페인도 없어요. 천천히 즐기세요.
    remember: {drink: tea}
    diary:
      en: We warmed up with citron tea.
      ko: 유자차로 몸을 녹였어요.
  surprise:
    label:
      en: Surprise me
      ko: 알아서 추천해 줘
    say:
      en: Then it's grapefruit juice over ice. You'll thank me in the park.
      ko: 그럼 얼음 띄운 자몽 주스로 할게요. 공원에서 고마워하게 될걸요.
    remember: {drink: juice}
    robot:
      - capability: gesture
        name: wave
diary:
  en: We stopped at the cafe.
  ko: 카페에서 잠시 쉬었어요.
