"""Summaries and transcripts as a room reads them."""

from collections.abc import Callable, Iterable, Sequence

from custom_components.docent_chat.phrase import Language, Phrase

from .profiles import SECTIONS
from .summary import Point
from .transcripts import Segment

PAGE = 1300
"""The characters of a page, which is three KakaoTalk messages or one on Discord."""

_HEADING = Phrase("음성 요약 ({length})", "Voice summary ({length})")
_NOTHING = Phrase("해당하는 내용이 없었어요.", "Nothing of that kind was said.")
_GAPS = Phrase(
    "구간 {total}개 중 {missing}개는 받아 적지 못했어요.",
    "{missing} of {total} segments could not be transcribed.",
)
_GAP = Phrase("(받아 적지 못함)", "(not transcribed)")
_WITHHELD = Phrase("(표시하지 않음)", "(withheld)")
_NO_PAGE = Phrase("{last}쪽까지 있어요.", "The last page is {last}.")


def clock(seconds: float) -> str:
    """Return a place in a recording."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def summary(
    points: Sequence[Point],
    segments: Sequence[Segment],
    language: Language,
    *,
    timeline: bool,
) -> str:
    """Return the points under their sections, each with its citations."""
    starts = {segment.number: segment.start for segment in segments}
    lines = [_HEADING(language, length=clock(segments[-1].end))]
    if timeline:
        points = sorted(points, key=lambda point: point["segments"])
    for key, name in SECTIONS.items():
        if section := [point for point in points if point["section"] == key]:
            lines.append(f"\n[{name(language)}]")
        for point in section:
            lead = clock(starts[point["segments"][0]]) if timeline else "•"
            lines.append(f"{lead} {point['text']} {point['segments']}")
    if not points:
        lines.append(_NOTHING(language))
    if missing := sum(segment.text is None for segment in segments):
        lines.append("\n" + _GAPS(language, missing=missing, total=len(segments)))
    return "\n".join(lines)


def page(
    title: Phrase,
    segments: Iterable[Segment],
    number: int,
    language: Language,
    screen: Callable[[str], str | None],
) -> str:
    """Return one page of segments, counted from 1."""
    pages, size = [list[Segment]()], 0
    for segment in segments:
        if segment.text != "":
            length = len(segment.text or "") + 24
            if pages[-1] and size + length > PAGE:
                pages.append([])
                size = 0
            pages[-1].append(segment)
            size += length
    if not 1 <= number <= len(pages):
        return _NO_PAGE(language, last=len(pages))
    lines = [f"{title(language)} {number}/{len(pages)}"]
    for segment in pages[number - 1]:
        said = segment.text and (screen(segment.text) or _WITHHELD(language))
        span = f"{clock(segment.start)}-{clock(segment.end)}"
        lines.append(f"[{segment.number}] {span} {said or _GAP(language)}")
    return "\n".join(lines if pages[0] else [_NOTHING(language)])
