"""Where people leave, learnt from the cameras.

It decides only who is called doubtful while Frigate's `end` is still on its way. A
robot keeps clear of the doubtful too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
import math

from .figure import Figure
from .motion import Motion, steady_for
from .track import Track

CELL = 1.0
MAX_CELLS = 100_000
# Departures for each metre walked, until a place, or the site, has shown its own.
IN_THE_OPEN = 0.002
AT_A_WAY_OUT = 0.5
PRIOR_METRES = 2.0
SITE_PRIOR_METRES = 100.0
# Someone who stands can vanish too, as if they walked at this pace.
DRIFT = 0.3
# A course is followed for so many metres when walked, and seconds when predicted.
LONGEST_STRETCH = 8.0
LONGEST_WALK = 8.0
STEP = 0.5
# Frigate's `end` comes this late, unless it is dropped or its camera has died.
ENDS_AFTER = 5.5
END_MISSED = 0.03
OUTVOTED = 20.0
# How far off a predicted course may be, in silent steps.
BLUR = 0.5

type Cell = tuple[int, int]


def _stretch(x: float, y: float, dx: float, dy: float) -> Iterator[tuple[Cell, float]]:
    """Cut a walk into pieces, each with its cell and its length."""
    length = math.hypot(dx, dy)
    pieces = math.ceil(min(length, LONGEST_STRETCH) / CELL)
    for n in range(pieces):
        piece = min(length - n * CELL, CELL)
        share = (n * CELL + piece / 2) / length
        yield (round((x + dx * share) / CELL), round((y + dy * share) / CELL)), piece


class Doorways:
    """Departures against metres walked, around each square metre."""

    def __init__(self, encloses: Callable[[float, float], bool]) -> None:
        self._encloses = encloses
        self._departures: defaultdict[Cell, float] = defaultdict(float)
        self._traffic: defaultdict[Cell, float] = defaultdict(float)
        self._vanished = self._metres = 0.0

    def walked(self, start: Motion, end: Motion) -> None:
        """Count the way between two fixes."""
        for cell, metres in _stretch(
            start.x, start.y, end.x - start.x, end.y - start.y
        ):
            self._spread(self._traffic, cell, metres)
            self._metres += metres

    def departed(self, x: float, y: float) -> None:
        """Count someone leaving."""
        self._vanished += self._encloses(x, y)
        self._spread(self._departures, (round(x / CELL), round(y / CELL)), 1)

    def still_there(self, figure: Figure, now: float) -> float:
        """Return the probability that a silent person has not left.

        Along their course they either stop, leave, or go far enough to be reported.
        """
        motion, witnesses = figure.motion, figure.witnesses()
        quiet, speed = now - motion.t, math.hypot(motion.vx, motion.vy)
        stopping = 1 / steady_for(speed)
        cornered = all(track.at_edge for track in witnesses)
        missed = END_MISSED + math.prod(track.loss for track in witnesses)
        walking, stopped, gone, rate, silent = 1.0, 0.0, 0.0, 0.0, 1.0
        steps = math.ceil(min(quiet, LONGEST_WALK) / STEP)
        for n in range(1, steps + 1):
            dt = min(quiet, LONGEST_WALK) / steps
            x, y = motion.x + motion.vx * n * dt, motion.y + motion.vy * n * dt
            rate = self._rate(x, y, rate, cornered)
            leaving = walking * -math.expm1(-rate * max(speed, DRIFT) * dt)
            overdue = quiet - n * dt > ENDS_AFTER and not figure.losses
            gone += leaving * (min(missed, 1) if overdue else 1)
            stopped += walking * stopping * dt
            before, silent = silent, min(silent, _silent(witnesses, x, y))
            walking = (walking - leaving) * math.exp(-stopping * dt) * silent / before
        if figure.losses:
            # Either they have left and some `end` is missing, or cameras failed.
            gone = (gone + END_MISSED) * OUTVOTED ** (figure.losses - len(witnesses))
        return (walking + stopped) / (walking + stopped + gone)

    def _rate(self, x: float, y: float, nearby: float, cornered: bool) -> float:
        """Return the departures for each metre. Untrodden floor is like that nearby."""
        cell = round(x / CELL), round(y / CELL)
        prior = AT_A_WAY_OUT
        if not cornered and self._encloses(x, y):
            prior = (self._vanished + IN_THE_OPEN * SITE_PRIOR_METRES) / (
                self._metres + SITE_PRIOR_METRES
            )
        departures = self._departures.get(cell, 0) + max(prior, nearby) * PRIOR_METRES
        return departures / (self._traffic.get(cell, 0) + PRIOR_METRES)

    def _spread(
        self, counts: defaultdict[Cell, float], cell: Cell, amount: float
    ) -> None:
        if len(counts) >= MAX_CELLS:
            self._traffic.clear()
            self._departures.clear()
        for i, j in product((-1, 0, 1), repeat=2):
            counts[cell[0] + i, cell[1] + j] += amount / 2 ** (abs(i) + abs(j))


def _silent(witnesses: list[Track], x: float, y: float) -> float:
    """Return the probability that no camera would report someone in sight here."""
    silent, seen = 1.0, 0.0
    for track in witnesses:
        steps = max(track.steps_to(x, y), 1)
        beyond, dropped = (steps - 1) / BLUR, track.loss ** math.floor(steps)
        inside = math.exp(-beyond * beyond)
        excused = min(track.fallible + dropped, 1)
        silent *= excused + (1 - excused) * inside
        seen = max(seen, inside, dropped)
    return max(silent * seen, 1e-9) if witnesses else 1.0
