"""Head counts and camera health: what the entities show."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import shapely

from custom_components.docent.contracts.people import Crowd, Presence

from .coverage import Health
from .watch import Watch

# Square metres. Unions of views leave slivers along their seams.
SLIVER = 0.01


@dataclass(frozen=True, slots=True)
class ZoneCensus:
    """One zone."""

    people: int
    lost: int
    fallen: int
    known: bool
    """Whether every camera that it depends on works."""


@dataclass(frozen=True, slots=True)
class Census:
    """The whole floor."""

    zones: Mapping[str, ZoneCensus]
    cameras: Mapping[str, Health]
    presences: Counter[Presence]
    confidence: float | None


@lru_cache(maxsize=1024)
def _known(
    zone: shapely.Polygon, view: shapely.Geometry, now: shapely.Geometry
) -> bool:
    visible = shapely.intersection(zone, view)
    return visible.area > SLIVER > shapely.difference(visible, now).area


def take_census(watch: Watch, crowd: Crowd) -> Census:
    """Count a crowd."""
    site = watch.site
    tracked = [p for p in crowd.people if p.presence is not Presence.LOST]
    people = Counter(p.zone_id for p in tracked)
    lost = Counter(p.zone_id for p in crowd.people if p.presence is Presence.LOST)
    fallen = Counter(p.zone_id for p in tracked if p.posture == "fallen")
    seen = [p.confidence for p in tracked if p.presence is Presence.SEEN]
    return Census(
        {
            key: ZoneCensus(
                people[key],
                lost[key],
                fallen[key],
                _known(zone.shape, site.view, crowd.in_view),
            )
            for key, zone in site.floor.zones.items()
        },
        {key: watch.health(key) for key in site.cameras},
        Counter(p.presence for p in crowd.people),
        fmean(seen) if seen else None,
    )
