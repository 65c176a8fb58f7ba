# The diary screen. The brief guides the model's diary; `diary` is its last line.
version: 1
when: outro
title:
  en: Thank you for today
  ko: 오늘 고마웠어요
text:
  en: Your conversation and your route are erased. This little diary is all that's left.
  ko: 대화와 동선은 지웠어요. 이 짧은 일기만 남았어요.
picture: outro.svg
brief: Three or four warm sentences in the past tense, saying "we".
diary:
  en: It was a good day.
  ko: 참 좋은 하루였어요.
