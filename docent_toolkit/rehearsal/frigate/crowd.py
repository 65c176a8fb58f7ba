"""A seeded crowd that starts, stops and turns without warning, to score the tracker."""

import random

from custom_components.docent.contracts.people import Presence
from custom_components.docent_vision.calibration import Site

from ...vision.score import Score
from ..world import World
from .cameras import Condition
from .objects import FPS
from .wired import Wired

START = 1_790_000_000.0
PACES = (0.5, 1.8)
LONGEST_PAUSE = 15.0


def score_crowd(
    site: Site,
    *,
    people: int,
    seconds: int,
    seed: int,
    noise: float = 0.0,
    dropped: float = 0.0,
    dead: str | None = None,
) -> Score:
    """Let people wander the zones. The `dead` camera dies a third of the way in."""
    now, chance, score = START, random.Random(seed), Score()
    world = World(site.floor, lambda: now)
    wired = Wired(site, world, lambda: now, noise=noise, seed=seed)
    wired.delivers = lambda _: chance.random() >= dropped
    zones = list(site.floor.zones.values())
    moves_on = dict.fromkeys(map(str, range(people)), now)
    for frame in range(seconds * FPS):
        now = START + frame / FPS
        for name in [name for name, at in moves_on.items() if at <= now]:
            x1, y1, x2, y2 = chance.choice(zones).shape.bounds
            goal = chance.uniform(x1, x2), chance.uniform(y1, y2)
            walk = world.move(name, *goal, chance.uniform(*PACES))
            moves_on[name] = now + walk + chance.uniform(0, LONGEST_PAUSE)
        if dead and frame == seconds * FPS // 3:
            wired.cameras.all[dead].condition = Condition.DEAD
        wired.step()
        # Robots ask between frames, when the last one has aged.
        now += 0.9 / FPS
        crowd = wired.watch.crowd().people
        if frame:
            score.add(world.people(), [p for p in crowd if p.presence is Presence.SEEN])
    return score
