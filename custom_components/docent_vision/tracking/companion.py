"""What `docent vision` adds: boxes between Frigate's events, and likenesses."""

from collections.abc import Iterable, Mapping
import math
from typing import Any

from custom_components.docent.contracts.people import Binding

from .figure import Figure
from .sighting import read_box
from .tracker import Tracker
from .visits import Visits

FOLLOW = "vision/follow/update"
LIKENESS = "vision/appearance/update"
POSTURES = ("fallen", "low", "upright")

MAX_AGE = 1.0
# Looks only break a tie: between people this near to where the visitor is or was lost.
TIE = 4.0
TIE_LASTS = 20.0
AGREEING_REPORTS = 2


class Companion:
    """Takes the companion's messages, which are unchecked input."""

    def __init__(self, tracker: Tracker, visits: Visits) -> None:
        self._tracker = tracker
        self._visits = visits

    def hear(self, topic: str, data: Mapping[str, Any], now: float) -> None:
        """Take a message's data. Malformed data is a ValueError."""
        try:
            (self._follow if topic == FOLLOW else self._likeness)(data, now)
        except LookupError, TypeError, OverflowError:
            raise ValueError("not a message of the companion") from None

    def _follow(self, data: Mapping[str, Any], now: float) -> None:
        if not 0 <= (age := float(data["age"])) <= MAX_AGE:
            return
        for found in data["tracks"]:
            self._tracker.follow(
                (data["camera_id"], found["id"]),
                read_box(found["box"]) if found["box"] else None,
                POSTURES[POSTURES.index(found["posture"])],
                now - age,
            )

    def _likeness(self, data: Mapping[str, Any], now: float) -> None:
        visit = self._visits.all.get(data["session_id"])
        if visit is None or visit.binding not in (Binding.BOUND, Binding.LOST):
            return
        if visit.last_seen is None or now - visit.last_seen[0] > TIE_LASTS:
            return
        _, x, y = visit.last_seen
        same, other = self._owners(data["same"]), self._owners(data["other"])
        near = {
            figure
            for figure in self._tracker.figures.values()
            if math.hypot(figure.motion.x - x, figure.motion.y - y) < TIE
        }
        # One must look like the visitor, and every rival must be seen not to.
        alike = [figure.id for figure in (near & same) - other]
        if (
            len(alike) != 1
            or len(near - (other - same)) != 1
            or alike[0] == visit.person
        ):
            visit.lookalike = []
            return
        visit.lookalike = [*visit.lookalike, alike[0]][-AGREEING_REPORTS:]
        if visit.lookalike == alike * AGREEING_REPORTS:
            self._visits.start(data["session_id"], alike[0], now)

    def _owners(self, keys: Iterable[Any]) -> set[Figure]:
        owners = (self._tracker.owner((camera, track)) for camera, track in keys)
        return {figure for figure in owners if figure}
