"""How large and how sharp a video may be, for its length and the bridge's limit."""

from dataclasses import dataclass

MIB = 2**20
HARD_LIMIT = 42 * MIB
TARGET = 38 * MIB
LONGEST = 15 * 60
MAX_VIDEO_RATE = 2_000_000


@dataclass(frozen=True, slots=True)
class Rung:
    """A frame size. Rates are bits a second."""

    long_side: int
    short_side: int
    longest: int
    """The seconds of video that may use it."""
    least_rate: int
    """With less than this for the picture, a smaller frame looks better."""
    audio_rate: int


RUNGS = (
    Rung(854, 480, 5 * 60, 350_000, 96_000),
    Rung(640, 360, 10 * 60, 180_000, 64_000),
    Rung(480, 270, LONGEST, 120_000, 48_000),
    Rung(480, 270, LONGEST, 64_000, 32_000),
)


def plan(seconds: float, limit: int) -> tuple[Rung, int] | None:
    """Return the rung and the picture's ceiling rate, or None if nothing fits."""
    rate = 8 * min(limit, HARD_LIMIT) * TARGET / HARD_LIMIT / max(seconds, 1)
    # A file runs a fraction past the whole seconds that YouTube states.
    for rung in RUNGS:
        video_rate = min(int(rate) - rung.audio_rate, MAX_VIDEO_RATE)
        if int(seconds) <= rung.longest and video_rate >= rung.least_rate:
            return rung, video_rate
    return None
