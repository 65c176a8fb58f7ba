version: 1
when: incident
zone: home
title:
  en: A fall at home
  ko: 집에서 낙상 감지
text:
  en: In our story, Grandmother has slipped in the living room.
  ko: 이야기 속 할머니가 거실에서 넘어지셨어요.
picture: fall.svg
brief: |
  A staged scene: a relative has fallen at home while the visitor is out. Send the
  home robot to x 13, y 13 to check. Stay calm, and offer what to do next. Nobody is
  really called; for a real emergency, point to the Call staff button.
default:
  say:
    en: She's awake and talking. What should I do?
    ko: 의식이 있고 말씀도 하세요. 어떻게 할까요?
  robot:
    - {capability: goto, x: 13, y: 13}
    - detect_person
options:
  family:
    label:
      en: Tell the family
      ko: 가족에게 알리기
    say:
      en: In the story, your sister is five minutes away. If anyone here needs real help, tap Call staff.
      ko: 이야기 속에서는 동생이 5분 뒤에 도착해요. 실제로 도움이 필요하면 직원 부르기를 눌러 주세요.
  company:
    label:
      en: Stay with her
      ko: 곁에 있어 줘
    say:
      en: I'll keep her talking, and remind her not to get up too quickly.
      ko: 계속 말을 건네면서 급히 일어나지 않으시게 할게요.
diary:
  en: We looked after Grandmother.
  ko: 할머니의 안부를 챙겼어요.
