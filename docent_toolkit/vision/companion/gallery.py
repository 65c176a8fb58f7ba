"""Every feature that the companion holds, and the rules that wipe them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
import gc
from threading import RLock
from weakref import WeakSet

from lru import LRU

from custom_components.docent_vision.tracking.track import TrackKey

from .appearance import Describer, Vector

# The first views are kept, so that a later mix-up cannot teach it another person.
VIEWS_PER_CAMERA = 8
# A visit that Home Assistant stops mentioning has ended, though we missed the message.
FORGOTTEN_AFTER = 30.0
MAX_VISITS = 256
REMEMBERED_ENDS = 4096


class Feature:
    """One description. `Feature.alive` lets the audit find any that was mislaid."""

    alive: WeakSet[Feature] = WeakSet()

    def __init__(self, vector: Vector) -> None:
        self.vector = vector
        self.alive.add(self)

    def __del__(self) -> None:
        self.vector.fill(0)


@dataclass
class _Visit:
    mentioned: float
    tracks: set[TrackKey] = field(default_factory=set)
    views: dict[str, list[Feature]] = field(default_factory=dict)


class Gallery:
    """Visitors' features by session, and the latest of each live track."""

    def __init__(self, describer: Describer) -> None:
        self.describer = describer
        self._lock = RLock()
        self._visits: dict[str, _Visit] = {}
        self._latest: dict[TrackKey, Feature] = {}
        self._ended: LRU[str | TrackKey, None] = LRU(REMEMBERED_ENDS)

    def wants(self, key: TrackKey) -> bool:
        """Return whether to describe a track: never without a visit to compare with."""
        with self._lock:
            return bool(self._visits) and key not in self._ended

    def note(self, key: TrackKey, vector: Vector) -> None:
        """Take a track's features."""
        with self._lock:
            if not self.wants(key):
                return
            feature = self._latest[key] = Feature(vector)
            for visit in self._visits.values():
                if key in visit.tracks:
                    views = visit.views.setdefault(key[0], [])
                    if len(views) < VIEWS_PER_CAMERA:
                        views.append(feature)

    def follow(self, visits: Mapping[str, Iterable[TrackKey]], now: float) -> None:
        """Take each visit's tracks."""
        with self._lock:
            for session_id, tracks in visits.items():
                room = session_id in self._visits or len(self._visits) < MAX_VISITS
                if room and session_id not in self._ended:
                    visit = self._visits.setdefault(session_id, _Visit(now))
                    visit.mentioned, visit.tracks = now, set(tracks)

    def end_track(self, key: TrackKey) -> None:
        """Wipe a track's features."""
        with self._lock:
            self._latest.pop(key, None)

    def end_visit(self, session_id: str) -> None:
        """Wipe a visitor's features, and take no more of them."""
        with self._lock:
            self._ended[session_id] = None
            self._wipe(session_id)

    def expire(self, now: float) -> None:
        """Wipe the visits that nobody speaks of any more."""
        with self._lock:
            for session_id, visit in list(self._visits.items()):
                if now - visit.mentioned > FORGOTTEN_AFTER:
                    self._wipe(session_id)

    def verdicts(self) -> dict[str, dict[str, list[TrackKey]]]:
        """Return, for each visit, the tracks that look like it and that do not."""
        found = {}
        with self._lock:
            for session_id, visit in self._visits.items():
                if not visit.views:
                    continue
                same, other = [], []
                for key, latest in self._latest.items():
                    views = [view for own in visit.views.values() for view in own]
                    best = max(float(view.vector @ latest.vector) for view in views)
                    if best >= self.describer.same:
                        same.append(key)
                    # Another camera's colours differ, which proves nothing.
                    elif best < self.describer.other and key[0] in visit.views:
                        other.append(key)
                found[session_id] = {"same": same, "other": other}
        return found

    def audit(self, *, thorough: bool = False) -> dict[str, int]:
        """Count the features in memory, and those that nothing accounts for."""
        with self._lock:
            if thorough:
                gc.collect()
            held = {*self._latest.values()} | {
                view
                for visit in self._visits.values()
                for views in visit.views.values()
                for view in views
            }
            alive = set(Feature.alive)
            return {
                "visits": len(self._visits),
                "tracks": len(self._latest),
                "features": len(alive),
                "unaccounted": len(alive - held),
            }

    def _wipe(self, session_id: str) -> None:
        if visit := self._visits.pop(session_id, None):
            views = [view for own in visit.views.values() for view in own]
            for key, latest in list(self._latest.items()):
                if key in visit.tracks or latest in views or not self._visits:
                    del self._latest[key]
            self._ended.update(dict.fromkeys(visit.tracks))
