"""Text as Discord may show it: nobody summoned, and no code block cut open."""

import re

MAX_LENGTH = 2000

_FENCE = "```"
_OPENING = re.compile(r"```(?:[\w+#.-]{1,20}(?=\n))?")
_SUMMONS = re.compile(r"@(?=everyone|here|&[0-9]+>)", re.IGNORECASE)
_BREAKS = ("\n\n", "\n", ". ", " ")


def disarm(text: str) -> str:
    """Return text in which no mention of a crowd works, even when it is copied."""
    return _SUMMONS.sub("＠", text)


def split(text: str, limit: int = MAX_LENGTH) -> list[str]:
    """Return text in parts within the limit.

    A code block stays in one part if it fits in one. Otherwise each part closes it,
    and the next opens it again in the same language.
    """
    parts, start, reopened = [], 0, ""
    while len(reopened) + len(text) - start > limit:
        room = limit - len(reopened) - len(f"\n{_FENCE}")
        end = _break(text, start, start + room)
        opening, at = _open_block(part := reopened + text[start:end])
        if opening and at > len(reopened) and part[len(reopened) : at].strip():
            end, opening = start + at - len(reopened), ""
            part = part[:at]
        parts.append(f"{part.rstrip()}\n{_FENCE}" if opening else part)
        start, reopened = end, f"{opening}\n" if opening else ""
    return [
        kept for part in (*parts, reopened + text[start:]) if (kept := part.strip())
    ]


def _break(text: str, start: int, stop: int) -> int:
    earliest = (start + stop) // 2
    for pause in _BREAKS:
        if (at := text.rfind(pause, earliest, stop)) >= 0:
            return at + len(pause)
    # Never inside a fence, a mention or an emoji.
    if (at := text.rfind("<", earliest, stop)) > text.rfind(">", earliest, stop):
        return at
    return (
        earliest + len(text[earliest:stop].rstrip("`")) if text[stop] == "`" else stop
    )


def _open_block(part: str) -> tuple[str, int]:
    """Return the fence of the block that a part leaves open, and where that is."""
    fences = list(_OPENING.finditer(part))
    return (fences[-1][0], fences[-1].start()) if len(fences) % 2 else ("", 0)
