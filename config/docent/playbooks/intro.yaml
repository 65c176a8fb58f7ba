# The tablet before a visit, and whenever the visitor is in no zone.
version: 1
when: intro
title:
  en: One day, together
  ko: 함께하는 하루
text:
  en: I'm Docent. From morning to evening I'll travel with you, as a voice, a car and a robot or two.
  ko: 저는 도슨트예요. 아침부터 저녁까지 목소리로, 자동차로, 로봇으로 함께할게요.
picture: intro.svg
brief: |
  The visitor is in the lobby or between zones. The journey is one day: home in the
  morning, the drive, the cafe, the park, and home again. Answer briefly and point
  them to their next stop.
default:
  say:
    en: Lovely to meet you. Our day starts at home, so walk there when you're ready. Or wander wherever you like, and I'll keep up.
    ko: 만나서 반가워요. 우리의 하루는 집에서 시작해요. 준비되면 집으로 걸어가 보세요. 다른 곳부터 둘러봐도 좋아요.
themes:
  rest:
    en: A slow day of rest
    ko: 느긋하게 쉬는 날
  work:
    en: A busy working day
    ko: 바쁘게 일하는 날
  active:
    en: An active day out
    ko: 활기차게 움직이는 날
  friends:
    en: A day with friends
    ko: 친구와 함께하는 날
route: [home, vehicle, cafe, park, home]
