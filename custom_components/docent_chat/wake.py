"""Whether a message calls the bot by name."""

from collections.abc import Iterable
from dataclasses import dataclass
import re

from .text import tidy

_SENTENCE_END = re.compile(r"[\n!?。！？]|\.(?:\s|$)")
# After one of these the name is part of the sentence, as in "헤이봇이 뭐야?".
_PARTICLE = re.compile(
    r"(?:[이가은는을를의도만에과와]|이랑|이란|이야|한테|에게|보다)\b"
)
_LEAD = " \t@＠"
_PAUSE = re.compile(r"\.*(?:[\s:：,，;~!！?？。…]|\.(?!\w))*")


@dataclass(frozen=True, slots=True)
class Call:
    """What a caller said."""

    text: str
    opens: bool
    """Whether the wake word came first, as it must for a command."""


def _spelling(word: str) -> str:
    # Korean runs words together and spaces them freely; Latin words have edges.
    pattern = "".join(
        re.escape(letter) + (r"[^\S\n]*" if not letter.isascii() else "")
        for letter in word[:-1]
    ).replace(r"\ ", r"\s*") + re.escape(word[-1])
    before = r"(?<![A-Za-z0-9_/.-])" if word[0].isascii() else ""
    after = r"(?![A-Za-z0-9_]|[./-][A-Za-z])" if word[-1].isascii() else ""
    return before + pattern + after


class WakeWords:
    """A bot's names."""

    def __init__(self, words: Iterable[str], anywhere: bool) -> None:
        names = sorted(filter(None, map(tidy, words)), key=len, reverse=True)
        spellings = "|".join(map(_spelling, names)) or "(?!)"
        # The last group is the Korean vocative.
        self._pattern = re.compile(rf"(?:{spellings})(?:[아야님]\b)?", re.IGNORECASE)
        self._anywhere = anywhere

    def find(self, text: str) -> Call | None:
        """Return the call in tidy text, if there is one."""
        if not (found := self._pattern.search(text)):
            return None
        before = text[: found.start()].rstrip(_LEAD)
        after = _PAUSE.sub("", text[found.end() :], count=1)
        if _PARTICLE.match(text, found.end()) and not before:
            return Call(text, opens=False)
        if not before:
            return Call(after, opens=True)
        if not self._anywhere or _SENTENCE_END.search(text, 0, found.start()):
            return None
        return Call(text if after else before.rstrip(" ,，"), opens=False)
