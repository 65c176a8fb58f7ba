"""Score tracks against where people really were."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
import math

import numpy as np
from scipy.optimize import linear_sum_assignment

from custom_components.docent.contracts.people import Person
from custom_components.docent.site.values import Point

MATCH = 1.0
# A larger circle tells a robot nothing, so it earns no credit.
USEFUL_RADIUS = 3.0


@dataclass
class Score:
    """Running totals over instants."""

    _shared: Counter[tuple[str, str]] = field(default_factory=Counter)
    _radii: list[float] = field(default_factory=list)
    _known: set[str] = field(default_factory=set)
    _covered: list[tuple[bool, bool]] = field(default_factory=list)

    def add(self, truth: Mapping[str, Point], people: Sequence[Person]) -> None:
        """Count one instant."""
        self._radii += [person.radius for person in people]
        for name, place in truth.items():
            gaps = [(math.dist(place, (p.x, p.y)), p) for p in people]
            self._shared.update((name, p.id) for gap, p in gaps if gap <= MATCH)
            inside = any(gap <= min(p.radius, USEFUL_RADIUS) for gap, p in gaps)
            self._covered.append((inside, name in self._known))
        self._known.update(truth)

    @property
    def idf1(self) -> float:
        """Return the share of positions that the best one-to-one naming explains."""
        names, ids = ({pair[n]: None for pair in self._shared} for n in (0, 1))
        table = np.array([[self._shared[n, i] for i in ids] for n in names] or [[0]])
        matched = table[linear_sum_assignment(table, maximize=True)].sum()
        return float(2 * matched / (len(self._covered) + len(self._radii)))

    @property
    def covered(self) -> float:
        """Return the share of true positions inside someone's radius."""
        return float(np.mean([inside for inside, _ in self._covered]))

    @property
    def covered_later(self) -> float:
        """Return the same without each person's first, which precedes any event."""
        return float(np.mean([inside for inside, later in self._covered if later]))

    @property
    def rms_radius(self) -> float:
        """Return the radii's root mean square."""
        return float(np.sqrt(np.mean(np.square(self._radii or [0]))))
