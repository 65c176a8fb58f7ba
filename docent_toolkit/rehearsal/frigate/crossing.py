"""A visitor brushes past a stranger, and some cameras swap the two ids."""

from collections.abc import Collection
import math
import random

from custom_components.docent.site.values import Point
from custom_components.docent_vision.calibration import Site

from ..world import World
from .crowd import START
from .objects import FPS
from .wired import Wired

PACES = (0.6, 1.6)
APPROACH = 2.0
ONWARD = 3.0
AFTERWARDS = 12.0


def cross(
    site: Site, place: Point, cameras: Collection[str], standing: str | None, seed: int
) -> str:
    """Return whether the visit ends `right`, `lost` or `wrong`.

    `standing` is "visitor", "stranger", or None if both walk.
    """
    now, chance = START, random.Random(seed)
    world = World(site.floor, lambda: now)
    wired = Wired(site, world, lambda: now, noise=chance.choice([0, 0.02]), seed=seed)

    def wait(seconds: float) -> None:
        nonlocal now
        for _ in range(round(seconds * FPS)):
            now += 1 / FPS
            wired.step()

    heading, goals = chance.uniform(0, math.tau), {}
    for name, aside in (("visitor", 0.0), ("stranger", chance.uniform(0.1, 0.5))):
        pace = chance.uniform(*PACES) * (name != standing)
        x, y = place[0], place[1] + aside
        vx, vy = pace * math.cos(heading), pace * math.sin(heading)
        world.move(name, x - vx * APPROACH, y - vy * APPROACH)
        if pace:
            goals[name] = x + vx * ONWARD, y + vy * ONWARD, pace
        heading += chance.uniform(0.8, math.tau - 0.8)
        wait(1)
        if name == "visitor":
            wired.watch.track(name, wired.watch.crowd().people[0].id)
    wait(5)
    for name, goal in goals.items():
        world.move(name, *goal)
    wait(APPROACH)
    for camera in cameras:
        found = wired.cameras.all[camera].objects
        found["visitor"], found["stranger"] = found["stranger"], found["visitor"]
    wait(AFTERWARDS)
    if (person := wired.watch.crowd().visitor("visitor")) is None:
        return "lost"
    truth = world.people()
    nearest = min(truth, key=lambda name: math.dist(truth[name], (person.x, person.y)))
    return "right" if nearest == "visitor" else "wrong"
