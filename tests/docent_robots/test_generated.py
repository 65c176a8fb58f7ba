"""A quick, seeded part of the long benchmarks, and proof that they can fail."""

import pytest

from custom_components.docent_robots.gate import interlock, permit, planner, robot
from custom_components.docent_robots.gate.fence import Fence
from docent_toolkit.bench.encounters.scenes import walkers
from docent_toolkit.bench.gate.storm import run_storm


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_events_breaks_a_rule(seed):
    referee = run_storm(seed, 300)
    assert referee.breaches == []
    assert referee.tally["metres walked"] > 20


def test_the_referee_sees_a_broken_fence(monkeypatch):
    monkeypatch.setattr(robot, "Fence", lambda floor, _: Fence(floor, floor.zones))
    assert "outside its fence" in str(run_storm(2, 200).breaches)


def test_the_referee_sees_a_latch_that_does_not_stop(monkeypatch):
    def trip(self, robot_ids, trip):
        self.trips = dict.fromkeys(robot_ids, trip) | dict(self.trips)

    monkeypatch.setattr(interlock.Interlock, "trip", trip)
    monkeypatch.setattr(interlock.Interlock, "grant", _grant_anyway)
    monkeypatch.setattr(f"{permit.__package__}.gate.Gate._cancel", lambda *_: None)
    assert "while latched" in str(run_storm(2, 100).breaches)


def _grant_anyway(self, robot_id, grant):
    self._drivers[robot_id].grant(grant)
    return True


def test_nobody_gets_inside_a_moving_robots_ring(site):
    figures, met = walkers(site, seed=1, scale=0.01)
    assert met
    assert figures["times someone entered an inner ring"] >= 10


def test_the_encounters_see_a_robot_that_ignores_people(site, monkeypatch):
    monkeypatch.setattr(permit, "speed_near", lambda *_: 1.0)
    monkeypatch.setattr(planner, "pause_distance", lambda *_: 0.0)
    assert not walkers(site, seed=1, scale=0.005)[1]
