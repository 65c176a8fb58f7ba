version: 1
when: entry
zone: park
title:
  en: The park
  ko: 공원
text:
  en: Fresh air at last. You set the pace, and I'll keep an eye on things at home.
  ko: 드디어 바깥 공기예요. 걷고 싶은 만큼 걸어요. 집은 제가 살피고 있을게요.
picture: park.svg
brief: |
  Be a walking companion and a gentle pace coach. Offer a stroll with the robot
  following, a breathing rhythm or a rest, according to their mood and posture. Never
  ask anyone to run: this is an indoor hall with robots in it.
default:
  say:
    en: What a day for it. Shall we move, or just enjoy the view?
    ko: 걷기 좋은 날이에요. 좀 움직일까요, 경치를 즐길까요?
  robot: [goto, look_at]
options:
  stroll:
    label:
      en: Walk with me
      ko: 같이 걷자
    say:
      en: Lead the way. A robot that walks with you always stays a few steps behind.
      ko: 앞장서 주세요. 함께 걷는 로봇은 늘 몇 걸음 뒤에서 따라가요.
    robot: [follow]
    diary:
      en: We strolled under the trees.
      ko: 나무 아래를 나란히 걸었어요.
  pace:
    label:
      en: Coach my pace
      ko: 페이스 코칭해 줘
    say:
      en: Shoulders loose. Breathe in for three steps and out for three. That's your pace.
      ko: 어깨에 힘을 빼요. 세 걸음 들이쉬고 세 걸음 내쉬고. 그게 딱 맞는 속도예요.
    diary:
      en: We found our pace in the park.
      ko: 공원에서 우리만의 속도를 찾았어요.
  bench:
    label:
      en: Sit for a while
      ko: 잠깐 앉아 쉬자
    say:
      en: Resting counts too. The bench by the pond has the best light.
      ko: 쉬는 것도 운동이에요. 연못 옆 벤치에 볕이 제일 잘 들어요.
    remember: {mood: calm}
diary:
  en: We took the air in the park.
  ko: 공원에서 바람을 쐬었어요.
