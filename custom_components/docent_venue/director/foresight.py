"""When to ask the model before a visitor has arrived."""

import math

from custom_components.docent.contracts.people import Person
from custom_components.docent.site.floor import Floor

MIN_SPEED = 0.4
HORIZON_SECONDS = 2.0
MAX_REACH = 2.5
STEPS = 4

WASTE_PER_DECISION = 0.2
MAX_SAVED = 3.0


def heading_for(person: Person, floor: Floor, current: str) -> str | None:
    """Return the other zone that a walking person is about to reach."""
    if (speed := math.hypot(person.vx, person.vy)) < MIN_SPEED:
        return None
    horizon = min(HORIZON_SECONDS, MAX_REACH / speed)
    for step in range(1, STEPS + 1):
        t = horizon * step / STEPS
        zone = floor.zone_at(person.x + person.vx * t, person.y + person.vy * t)
        if zone and zone != current:
            return zone
    return None


class Allowance:
    """Keeps wrong guesses to one model request for every five decisions."""

    def __init__(self) -> None:
        self._saved = MAX_SAVED

    def borrow(self) -> bool:
        """Pay for a guess, if there is enough."""
        if self._saved < 1:
            return False
        self._saved -= 1
        return True

    def repay(self) -> None:
        """Take back the price of a guess that was right, and count its decision."""
        self._saved += 1
        self.earn()

    def earn(self) -> None:
        """Count a decision that a visitor saw."""
        self._saved = min(self._saved + WASTE_PER_DECISION, MAX_SAVED)
