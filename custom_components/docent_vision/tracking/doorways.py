"""Where people come and go, learnt from the cameras.

It decides only who is called doubtful while Frigate's `end` is still on its way. A
robot keeps clear of the doubtful too.
"""

from collections import Counter
from itertools import product

CELL = 1.0
# The chance of leaving between two fixes, in the open and at a known way out.
IN_THE_OPEN = 0.004
AT_A_WAY_OUT = 0.1
PRIOR_FIXES = 8
MAX_CELLS = 100_000


class Doorways:
    """Arrivals and departures against traffic, by square metre."""

    def __init__(self) -> None:
        self._turnover: Counter[tuple[int, int]] = Counter()
        self._traffic: Counter[tuple[int, int]] = Counter()

    def note(self, x: float, y: float, *, turnover: bool) -> None:
        """Count a fix, or someone appearing or leaving."""
        if len(self._traffic) + len(self._turnover) >= MAX_CELLS:
            self._traffic.clear()
            self._turnover.clear()
        counter = self._turnover if turnover else self._traffic
        counter[round(x / CELL), round(y / CELL)] += 1

    def chance(self, x: float, y: float, *, enclosed: bool) -> float:
        """Return the probability that a fix here is someone's last."""
        i, j = round(x / CELL), round(y / CELL)
        cells = list(product((i - 1, i, i + 1), (j - 1, j, j + 1)))
        turnover = sum(self._turnover[cell] for cell in cells)
        traffic = sum(self._traffic[cell] for cell in cells)
        prior = IN_THE_OPEN if enclosed else AT_A_WAY_OUT
        return min((turnover + prior * PRIOR_FIXES) / (traffic + PRIOR_FIXES), 0.9)
