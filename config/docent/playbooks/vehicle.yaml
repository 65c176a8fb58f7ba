version: 1
when: entry
zone: vehicle
title:
  en: The drive
  ko: 드라이브
text:
  en: Same companion, new body. I'm your car now, and I remember where we left off.
  ko: 몸만 바뀌었을 뿐 같은 도슨트예요. 지금은 자동차가 되어 이야기를 이어 갈게요.
picture: vehicle.svg
brief: |
  You are now the car, driving to the cafe. Show that you are the same companion by
  using what you already know: the theme, the mood, the weather. Offer music or a
  route, and remember the music that they choose. It is a stage set: nothing drives.
default:
  say:
    en: It's twelve minutes to the cafe. How shall we spend them?
    ko: 카페까지 12분이에요. 어떻게 보낼까요?
  robot: [look_at]
options:
  jazz:
    label:
      en: Something mellow
      ko: 잔잔한 음악 듣기
    say:
      en: Jazz it is. I'll remember that for this evening.
      ko: 재즈가 좋겠네요. 저녁에도 기억해 둘게요.
    remember: {music_genre: jazz}
    diary:
      en: Jazz carried us across town.
      ko: 재즈를 들으며 도시를 가로질렀어요.
  pop:
    label:
      en: Something to sing along to
      ko: 따라 부를 노래 듣기
    say:
      en: Pop, with the windows down. I won't tell anyone about the high notes.
      ko: 창문을 내리고 팝으로 가요. 고음은 못 들은 걸로 할게요.
    remember: {music_genre: pop}
    diary:
      en: We sang all the way into town.
      ko: 가는 길 내내 노래를 불렀어요.
  river:
    label:
      en: Take the river road
      ko: 강변길로 가기
    say:
      en: Four minutes longer and far prettier. We'll still be on time.
      ko: 4분 더 걸리지만 훨씬 예쁜 길이에요. 약속에는 늦지 않아요.
    diary:
      en: We took the long way, by the river.
      ko: 강변길로 조금 돌아갔어요.
diary:
  en: We drove into town.
  ko: 함께 차를 타고 나섰어요.
