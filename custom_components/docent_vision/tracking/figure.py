"""One person as the tracker knows them, and how plausible a set of fixes is as one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
import math

from .motion import Motion, fit
from .track import Fix, Track

# Older fixes are settled: they no longer move between people.
MEMORY = 4.0
MAX_FIXES = 16
# A gate's edge is only as sharp as the boxes are.
GATE_SLACK = 1.3
# The log probability that a silent camera has lost sight of the person.
LOST_SIGHT = -1.5
SECOND_TRACK = -2.0


@dataclass(eq=False, slots=True)
class Figure:
    """The fixes, from any camera, that belong to one person."""

    id: str
    born: float
    fixes: list[Fix]
    motion: Motion
    tracks: list[Track] = field(default_factory=list)
    """The live tracks that now report this person."""
    losses: int = 0
    """How many cameras have lost sight of the person since any last vouched."""
    shadow: Figure | None = None
    """Whoever leapt away, if this is only the tracks that they left behind."""
    leapt: float = -math.inf
    mixed: bool = False
    """Whether two established people were taken for one."""

    def witnesses(self) -> list[Track]:
        """Return the tracks whose silence says where the person is."""
        x, y = self.motion.x, self.motion.y
        return [
            track
            for track in self.tracks
            if not track.blind
            and (track.seen >= self.motion.t or track.steps_to(x, y) < GATE_SLACK)
        ]

    def remember(self, fixes: Iterable[Fix]) -> None:
        """Take these fixes as the person's past."""
        ordered = in_order(fixes)
        since = ordered[-1].t - MEMORY
        self.fixes = ordered[:-2][-MAX_FIXES:]
        self.fixes = [fix for fix in self.fixes if fix.t >= since] + ordered[-2:]
        self.motion = fit(self.fixes)


def in_order(fixes: Iterable[Fix]) -> list[Fix]:
    """Sort fixes by time."""
    return sorted(fixes, key=lambda fix: fix.t)


def side_by_side(one: Track, other: Track) -> bool:
    """Return whether one camera shows both tracks at once, so that they are two."""
    if one.camera != other.camera:
        return False
    old, new = (one, other) if one.began <= other.began else (other, one)
    if old.seen >= new.began:
        return True
    # Frigate would have given a box near the old track to the old track.
    first = new.first
    return bool(not old.ended and first and old.steps_to(first.x, first.y) < GATE_SLACK)


def plausibility(
    fixes: Sequence[Fix], tracks: Sequence[Track], motion: Motion | None = None
) -> float:
    """Return the log likelihood that the fixes and live tracks are all one person."""
    if not fixes:
        return 0.0
    score = 0.0
    if len({track.key[0] for track in tracks}) < len(tracks):
        for one, other in combinations(tracks, 2):
            if side_by_side(one, other):
                return -math.inf
            score += SECOND_TRACK * (one.camera == other.camera)
    motion = motion or fit(fixes)
    for track in tracks:
        excused = track.at_edge or track.blind
        if not excused and track.steps_to(motion.x, motion.y) > GATE_SLACK:
            score += LOST_SIGHT
    return score + motion.score
