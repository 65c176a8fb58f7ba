"""Floors with corners, keep-out areas and robots of other sizes and speeds."""

from dataclasses import replace
from random import Random

import shapely
from shapely import affinity

from custom_components.docent.site.floor import Zone
from custom_components.docent_robots.registry import Registry, load_registry

from ... import SUITE

EXAMPLE = SUITE / "config" / "docent"
MARGIN = 1.5


def varied(example: Registry, random: Random) -> Registry:
    """Return the example site with other fences and limits."""
    robots, taken = {}, list[shapely.Geometry]()
    for spec in example.robots.values():
        taken.append(shapely.Point(spec.home.point))
        if spec.dock:
            taken.append(spec.dock.lane)
        own = example.floor.zone_at(*spec.home.point)
        zones = [z for z in example.floor.zones if z == own or random.random() < 0.6]
        robots[spec.id] = replace(
            spec,
            zones=tuple(zones),
            max_velocity_mps=spec.braking * random.uniform(0.3, 0.8),
            radius=spec.radius * random.uniform(0.7, 1.3),
            drift=random.choice([0.003, 0.01]),
            patience=20,
        )
    keep_out = {}
    for index in range(random.randrange(6)):
        x, y = random.uniform(0, 18), random.uniform(0, 14)
        box = shapely.box(x, y, x + random.uniform(0.1, 5), y + random.uniform(0.1, 3))
        shape = affinity.rotate(box, random.uniform(0, 180))
        if not shapely.dwithin(shape, taken, MARGIN).any():
            keep_out[str(index)] = Zone(str(index), "", shape)
    return replace(
        example, robots=robots, floor=replace(example.floor, keep_out=keep_out)
    )


def example_registry() -> Registry:
    """Return the example site's robots."""
    return load_registry(EXAMPLE)
