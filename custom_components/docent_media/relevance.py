"""Whether some words ask about an earlier result. No model is asked."""

import re

_QUESTION = re.compile(
    r"[?？]|뭐|무슨|무엇|어디|어느|어떤|어때|언제|누구|누가|왜|몇|얼마|알려|말해|설명해"
    r"|(?:나요|까요|인가요?|니|냐)\W*$"
    r"|^\W*(?:what|where|which|who|when|why|how|is|are|does|did|tell me)\b",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(
    r"색|어디|쪽|위치|몇|개수|\b(?:colou?r|where|side|left|right|how many)\b",
    re.IGNORECASE,
)
PICTURE = re.compile(
    r"이미지|사진|그림|\b(?:image|picture|photo|screenshot)s?\b", re.IGNORECASE
)
RECORDING = re.compile(
    r"(?:그|이|저|아까|방금)\s*(?:음성|녹음)|음성\s*요약"
    r"|\b(?:(?:the|that|this)\s+(?:recording|audio|voice\s*note)|voice\s*summary)\b",
    re.IGNORECASE,
)

_WORD = re.compile(r"[가-힣]+|[a-z]{3,}")
_PARTICLE = re.compile(
    r"(?<=.)(?:들)?(?:에서는|에서|에는|으로|이랑|이에요|예요|입니다|은|는|이|가|을|를|에|의|와|과|도|로|만)$"
)
# Verbs end in these, and say nothing about what a picture or a recording holds.
_VERB = re.compile(r"(?:니다|어요|아요|해요|네요|나요|[있없했하되][고어다]?|보여요?)$")
_COMMON = frozenset(
    """
    그 이 저 것 거 수 등 때 중 안 위 앞 뒤 옆 나 너 내 네 한 두 세 개 몇 색 쪽
    왼쪽 오른쪽 가운데 내용 어디 무슨 어느 어떤 그리고 다음
    오늘 내일 어제 지금 우리 여기 저기 사람 결과 분석 요약
    the and are was were has have had for with from that this there their they them
    you your our its not but can could will would should does did what where which who
    when why how many much any all some one two about into out also just left right side
    color colour today tomorrow now here time next people someone anyone result summary
    """.split()  # noqa: SIM905
)


def key_words(text: str) -> set[str]:
    """Return the words that name things, without particles or plural endings."""
    words = (
        word.removesuffix("s") if word.isascii() else _PARTICLE.sub("", word)
        for word in _WORD.findall(text.lower())
        if word not in _COMMON and not _VERB.search(word)
    )
    return set(words) - _COMMON


def is_question(text: str) -> bool:
    """Return whether words ask something."""
    return bool(_QUESTION.search(text))


def asks_for_attribute(text: str) -> bool:
    """Return whether words ask for a colour, a place or a count."""
    return bool(_ATTRIBUTE.search(text))


def shares_subject(text: str, result: str) -> bool:
    """Return whether words name something that a result names."""
    # "고양이" ends like a particle, so both of its readings count.
    named = key_words(result)
    return any(
        word in named or f"{word}이" in named or word.removesuffix("이") in named
        for word in key_words(text)
    )
