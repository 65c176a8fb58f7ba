"""The kinds of recording and the forms of summary that someone may ask for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from custom_components.docent_chat.commands.command import Argument
from custom_components.docent_chat.phrase import Phrase
from custom_components.docent_chat.text import fold

SECTIONS = {
    "summary": Phrase("요약", "Summary"),
    "topic": Phrase("논의", "Discussed"),
    "decision": Phrase("결정", "Decisions"),
    "action": Phrase("할 일", "Action items"),
    "open": Phrase("미정", "Open questions"),
}

KINDS = {
    "auto": Phrase("자동", "auto"),
    "general": Phrase("일반", "general"),
    "meeting": Phrase("회의", "meeting"),
    "interview": Phrase("인터뷰", "interview"),
    "lecture": Phrase("강의", "lecture"),
    "call": Phrase("통화", "call"),
    "counselling": Phrase("상담", "counselling"),
    "report": Phrase("업무보고", "report"),
    "questions": Phrase("질의응답", "Q&A"),
}


@dataclass(frozen=True, slots=True)
class View:
    """One form of summary."""

    name: Phrase
    wanted: str
    sections: tuple[str, ...]
    most: int
    """How many points it has at most."""


VIEWS = {
    "default": View(
        Phrase("기본", "default"),
        "the main points, and any decisions and action items",
        ("summary", "decision", "action"),
        8,
    ),
    "brief": View(Phrase("짧게", "brief"), "the gist", ("summary",), 3),
    "detail": View(Phrase("상세", "detail"), "a detailed account", tuple(SECTIONS), 20),
    "actions": View(
        Phrase("액션", "actions"),
        "the action items, each with its owner and date only if they were spoken",
        ("action",),
        15,
    ),
    "timeline": View(
        Phrase("타임라인", "timeline"), "what came up, in order", ("topic",), 15
    ),
    "minutes": View(Phrase("회의록", "minutes"), "minutes", tuple(SECTIONS), 20),
}

_VIEW_NAMES = {key: view.name for key, view in VIEWS.items()}


def _argument(name: str, label: Phrase, choices: Mapping[str, Phrase]) -> Argument:
    return replace(Argument.choice(name, label, *choices.values()), required=False)


ARGUMENTS = (
    _argument("kind", Phrase("유형", "kind"), KINDS),
    _argument("view", Phrase("형식", "view"), _VIEW_NAMES),
)


def read_profile(arguments: Mapping[str, str]) -> dict[str, str]:
    """Return the keys of the kind and the view that a command named."""
    return {
        name: key
        for name, choices in (("kind", KINDS), ("view", _VIEW_NAMES))
        for key, words in choices.items()
        if fold(arguments.get(name, "")) in (fold(words.ko), fold(words.en))
    }
