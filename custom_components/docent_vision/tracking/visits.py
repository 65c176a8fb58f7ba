"""Which person each visit belongs to. In doubt, it asks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
import math

from custom_components.docent.contracts.people import Binding
from custom_components.docent.site.floor import Spot

from .estimate import Estimate
from .figure import Figure

ON_THE_SPOT = 1.2
STANDING = 0.6
# Time for the rest of a group to be reported too.
SETTLE = 0.3
JUST_APPEARED = 2.0
STEP_FORWARD = 0.5
OTHERS_STAY = 0.8
GROUP_LEFT = 4.0
# Whoever is on the spot this soon after a tablet asks, long after any other did,
# is the one who holds it.
PROMPTLY = 5.0
MAX_WAIT = 60.0
MAX_VISITS = 256


@dataclass(slots=True)
class Visit:
    """One session."""

    binding: Binding
    since: float
    person: str | None = None
    zone_id: str | None = None
    """The zone that was last announced."""
    group: dict[str, float] = field(default_factory=dict)
    """While ambiguous: how far forward of the spot each candidate stood."""
    stepped: float | None = None
    last_seen: tuple[float, float, float] | None = None
    """When and where its person last had a track."""
    lookalike: list[str] = field(default_factory=list)
    """Whom the companion's latest reports took for the visitor instead."""


class Visits:
    """Bindings, kept true as people merge, part and leave."""

    def __init__(self, on_change: Callable[[str, Visit], None]) -> None:
        self.all: dict[str, Visit] = {}
        self._on_change = on_change

    def sessions(self) -> dict[str, str]:
        """Return the session of each bound person."""
        return {v.person: key for key, v in self.all.items() if v.person}

    def start(
        self,
        session_id: str,
        person: str | None,
        now: float,
        otherwise: Binding = Binding.WAITING,
    ) -> None:
        """Bind a visit to a person, or to whoever takes the welcome spot."""
        visit = self.all.pop(session_id, None) or Visit(Binding.UNTRACKED, now)
        if len(self.all) >= MAX_VISITS:
            oldest = next(iter(self.all))
            self._set(oldest, Binding.UNTRACKED)
            del self.all[oldest]
        self.all[session_id], visit.since = visit, now
        visit.last_seen, visit.lookalike = None, []
        if person:
            self.doubted(person, but=session_id)
        self._set(session_id, Binding.BOUND if person else otherwise, person)

    def merged(self, gone: str, kept: str) -> None:
        """Carry a binding over, unless two visits now claim one person."""
        sessions = self.sessions()
        if gone in sessions and kept in sessions:
            self.doubted(gone)
            self.doubted(kept)
        elif gone in sessions:
            self.all[sessions[gone]].person = kept
        for visit in self.all.values():
            if (place := visit.group.pop(gone, None)) is not None:
                visit.group.setdefault(kept, place)
                if len(visit.group) == 1:
                    visit.group = {}

    def chosen_since(self, t: float, *people: str) -> bool:
        """Return whether a visit was started anew on one of these people after `t`."""
        return any(v.person in people and v.since > t for v in self.all.values())

    def exchange(self, one: str, other: str) -> None:
        """Give each of two people the visit, if any, that the other had."""
        sessions = self.sessions()
        for wrong, right in ((one, other), (other, one)):
            if wrong in sessions:
                self.all[sessions[wrong]].person = right

    def doubted(self, person: str, but: str | None = None) -> None:
        """Unbind whichever visit has this person."""
        if (session_id := self.sessions().get(person)) not in (None, but):
            self._set(str(session_id), Binding.LOST)

    left = doubted

    def seeking(self) -> list[str]:
        """Return the visits that look for a person, oldest first."""
        wanted = Binding.WAITING, Binding.AMBIGUOUS
        return [key for key, visit in self.all.items() if visit.binding in wanted]

    def seek(
        self, spot: Spot | None, people: Iterable[tuple[Figure, Estimate]], now: float
    ) -> None:
        """Look at the welcome spot for the visit that asked last."""
        for session_id in self.seeking():
            if spot is None or now - self.all[session_id].since > MAX_WAIT:
                self._set(session_id, Binding.LOST)
        if spot is None or not (seeking := self.seeking()):
            return
        *earlier, session_id = seeking
        for other in earlier:
            self._set(other, Binding.WAITING)
        visit, taken = self.all[session_id], self.sessions()
        near = {
            figure: found
            for figure, found in people
            if figure.id not in taken and _distance(spot, figure) < GROUP_LEFT
        }
        if group := [figure for figure in near if figure.id in visit.group]:
            if lead := _lead(visit, {f.id: _forward(spot, f) for f in group}, now):
                self._set(session_id, Binding.BOUND, lead)
            return
        present = [
            figure
            for figure, found in near.items()
            if _distance(spot, figure) < ON_THE_SPOT
            and (
                math.hypot(found.vx, found.vy) < STANDING
                or now - figure.born < JUST_APPEARED
            )
        ]
        if not present:
            self._set(session_id, Binding.WAITING)
        elif any(now - figure.born < SETTLE for figure in present):
            return
        elif len(present) == 1 and not self._contested(visit, earlier, now):
            self._set(session_id, Binding.BOUND, present[0].id)
        else:
            self._set(session_id, Binding.AMBIGUOUS)
            visit.group = {figure.id: _forward(spot, figure) for figure in present}

    def _contested(self, visit: Visit, earlier: list[str], now: float) -> bool:
        """Return whether someone on the spot may as well be an earlier visit's."""
        prompt = now - visit.since < PROMPTLY
        return any(
            not prompt or visit.since - self.all[key].since < PROMPTLY
            for key in earlier
        )

    def _set(
        self, session_id: str, binding: Binding, person: str | None = None
    ) -> None:
        visit = self.all[session_id]
        visit.group, visit.stepped = {}, None
        if (visit.binding, visit.person) != (binding, person):
            visit.binding, visit.person = binding, person
            self._on_change(session_id, visit)


def _lead(visit: Visit, places: dict[str, float], now: float) -> str | None:
    """Return the one of a group who stepped forward while the others stayed."""
    stepped = [k for k, at in places.items() if at - visit.group[k] >= STEP_FORWARD]
    if len(stepped) != 1:
        visit.stepped = None
        if stepped:
            visit.group = places
        return None
    if visit.stepped is None:
        visit.stepped = now
    return stepped[0] if now - visit.stepped >= OTHERS_STAY else None


def _distance(spot: Spot, figure: Figure) -> float:
    return math.hypot(figure.motion.x - spot.x, figure.motion.y - spot.y)


def _forward(spot: Spot, figure: Figure) -> float:
    dx, dy = figure.motion.x - spot.x, figure.motion.y - spot.y
    return dx * math.cos(spot.yaw) + dy * math.sin(spot.yaw)
