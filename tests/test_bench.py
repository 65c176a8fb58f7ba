"""The benchmarks' arithmetic and sites. No test here times anything."""

import json
import shutil

import pytest

from custom_components.docent_robots.registry import load_registry
from custom_components.docent_vision.calibration import load_site
from docent_toolkit import SUITE
from docent_toolkit.bench.growth.site import SIZES
from docent_toolkit.bench.speed.model import uncached_bytes
from docent_toolkit.bench.speed.report import Row, goals_as_json, percentile


def test_percentiles_are_values_that_were_measured():
    values = list(range(100, 0, -1))
    assert [percentile(values, rank) for rank in (50, 95, 99, 100)] == [50, 95, 99, 100]
    assert percentile([3, 1, 2], 95) == 3


def test_json_holds_each_goal_and_whether_it_was_met():
    rows = [
        Row("slow (ms)", 11, 47, 10),
        Row("worst (ms)", 60, 400),
        Row("rate (messages/s)", 200, 25, 125, more_is_better=True),
    ]
    assert json.loads(goals_as_json(rows)) == [
        {"measure": "slow (ms)", "docent": 11, "peer": 47, "goal": 10, "met": False},
        {
            "measure": "rate (messages/s)",
            "docent": 200,
            "peer": 25,
            "goal": 125,
            "met": True,
        },
    ]


def test_only_a_marked_prefix_that_repeats_counts_as_cached():
    def request(system, **mark):
        return {"system": [{"text": system, **mark}], "messages": ["hi"]}

    marked = {"cache_control": {}}
    messages = 2 * len('["hi"]')
    assert uncached_bytes([request("a", **marked)] * 2) == messages
    assert uncached_bytes([request("a")] * 2) == messages + 2 * 21
    assert uncached_bytes([request(t, **marked) for t in "ab"]) == messages + 2 * 40


@pytest.mark.parametrize(
    ("name", "zones", "cameras", "robots"),
    [("usual", 4, 4, 2), ("tenfold", 40, 40, 20), ("crowd", 40, 30, 2)],
)
def test_a_grown_site_is_valid_and_all_in_view(tmp_path, name, zones, cameras, robots):
    shutil.copytree(SUITE / "config", config := tmp_path / "config")
    SIZES[name].furnish(config)
    site = load_site(config / "docent")
    assert len(site.floor.zones) == zones
    assert sum(bool(camera.optics) for camera in site.cameras.values()) == cameras
    assert all(site.view.covers(zone.shape) for zone in site.floor.zones.values())
    assert len(load_registry(config / "docent").robots) == robots
