"""The simulated cameras and the live tracker on a clock that tests turn."""

import math

import pytest

from custom_components.docent_vision.calibration import load_site
from docent_toolkit.rehearsal.frigate.wired import Wired
from docent_toolkit.rehearsal.world import World

WELCOME = (5, -2)


class Venue:
    """People walk, Frigate reports, and `watch` follows."""

    def __init__(self, site, **options):
        self.now = 1_790_000_000.0
        self.site = site
        self.events = []
        self.robots = []
        self.world = World(site.floor, lambda: self.now)
        self.wired = Wired(
            site,
            self.world,
            lambda: self.now,
            publish=lambda topic, data: self.events.append((topic, data)),
            robots=lambda: self.robots,
            **options,
        )
        self.cameras = self.wired.cameras
        self.wired.step()

    @property
    def watch(self):
        return self.wired.watch

    @property
    def people(self):
        return self.watch.crowd().people

    def wait(self, seconds, each=None):
        for _ in range(math.ceil(seconds / 0.2)):
            self.now += 0.2
            self.wired.step()
            if each:
                each()

    def place(self, name, x, y):
        self.world.move(name, x, y)
        self.wait(1)

    def walk(self, name, x, y, speed=1.2, each=None):
        self.wait(self.world.move(name, x, y, speed) + 1, each)

    def visit(self, name):
        """Start a visit whose session id is the person's name."""
        self.world.move(name, *WELCOME)
        self.watch.track(name)
        self.wait(1.4)

    def error(self, name):
        """Return how far a visit's person is from the truth."""
        person = self.watch.crowd().visitor(name)
        return math.dist((person.x, person.y), self.world.people()[name])

    def crossings(self):
        return [
            (topic.rpartition("/")[2], data["zone_id"])
            for topic, data in self.events
            if topic.startswith("vision/zone/")
        ]


@pytest.fixture
def venue(site):
    return Venue(load_site(site))
