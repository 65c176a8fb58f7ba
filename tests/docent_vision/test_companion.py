"""`docent vision`, on drawn people."""

import asyncio
import json
import math
import signal
import time

import cv2
import numpy as np
import pytest

from custom_components.docent.contracts.people import Binding
from custom_components.docent.events.cloudevent import CloudEvent
from custom_components.docent_vision.calibration import load_cameras
from custom_components.docent_vision.tracking.companion import FOLLOW, LIKENESS
from custom_components.docent_vision.tracking.sighting import Sighting, feet
from docent_toolkit.cli import CommandError
from docent_toolkit.rehearsal.frigate.objects import TrackedObject
from docent_toolkit.rehearsal.frigate.relay import async_relay
from docent_toolkit.vision.companion.appearance import Colours, Model, features
from docent_toolkit.vision.companion.eye import Eye
from docent_toolkit.vision.companion.gallery import Feature, Gallery
from tests.waiting import eventually

SIZE = (1280, 960)
RED, BLUE = (30, 30, 160), (150, 40, 20)
FLOOR = cv2.resize(
    np.random.default_rng(1).integers(150, 190, (24, 32, 3), np.uint8), SIZE
)


def standing(u, v=600):
    return u - 30, v - 180, u + 30, v


def picture(*people):
    drawn = FLOOR.copy()
    for box, colour in people:
        x1, y1, x2, y2 = map(round, box)
        cv2.rectangle(drawn, (x1 + 6, y1), (x2 - 6, y2), colour, cv2.FILLED)
    return drawn


class Film:
    """Shows an eye pictures, and tells it what Frigate would."""

    def __init__(self, camera):
        self.gallery = Gallery(Colours())
        self.eye, self.t, self.objects = Eye(camera, self.gallery), 0.0, {}
        self.eye.look(FLOOR, self.t)

    def frame(self, *, detected=True, **people):
        self.t += 0.2
        for name, (box, _) in people.items() if detected else ():
            new = TrackedObject(name, "cafe_cam", SIZE, box, self.t)
            if event := self.objects.setdefault(name, new).detect(self.t, box, None):
                self.eye.hear(Sighting.read(event), self.t)
        return {t["id"]: t for t in self.eye.look(picture(*people.values()), self.t)}

    def end(self, name):
        self.eye.hear(Sighting.read(self.objects.pop(name).end(self.t)), self.t)


@pytest.fixture
def film(site):
    return Film(load_cameras(site)["cafe_cam"])


def test_boxes_are_followed_between_events_and_past_each_other(film):
    errors = []
    for n in range(50):
        a, b = standing(300 + 12 * n), standing(900 - 12 * n, 620)
        found = film.frame(a=(a, RED), b=(b, BLUE))
        errors += [
            math.dist(feet(found[k]["box"]), feet(box))
            for k, box in (("a", a), ("b", b))
        ]
    # Frigate alone is up to 80 pixels behind.
    assert np.percentile(errors, 95) < 20


def test_a_fall_is_seen_though_the_detector_loses_the_person(film):
    def posture(box, **how):
        return [film.frame(a=(box, RED), **how)["a"]["posture"] for _ in range(10)]

    assert set(posture(standing(600))) == {"upright"}
    assert posture((570, 510, 630, 600), detected=False)[-1] == "low"
    lying = posture((580, 550, 760, 600), detected=False)
    assert (lying[0], lying[-1]) == ("low", "fallen")
    assert posture(standing(600), detected=False)[-1] == "upright"


def test_features_exist_only_during_a_visit_and_go_with_it(film):
    def play():
        for _ in range(12):
            film.frame(a=(standing(300), RED), b=(standing(900), BLUE))
        return film.gallery.audit(thorough=True)

    a, b = ("cafe_cam", "a"), ("cafe_cam", "b")
    assert play()["features"] == 0
    film.gallery.follow({"s1": [a], "s2": []}, 0)
    assert play()["tracks"] == 2
    assert film.gallery.verdicts() == {"s1": {"same": [a], "other": [b]}}

    film.gallery.end_visit("s1")
    film.gallery.follow({"s1": [a], "s2": []}, 1)
    assert play() == {"visits": 1, "tracks": 1, "features": 1, "unaccounted": 0}
    film.end("b")
    assert film.gallery.audit()["features"] == 0


def test_a_visit_whose_end_was_missed_is_wiped(film):
    film.gallery.follow({"s1": [("cafe_cam", "a")]}, 0)
    film.frame(a=(standing(300), RED))
    assert film.gallery.audit(thorough=True)["features"] == 1
    film.gallery.expire(31)
    assert film.gallery.audit()["features"] == 0


def test_the_audit_finds_a_mislaid_feature(film):
    mislaid = Feature(vector := np.ones(3, np.float32))
    assert film.gallery.audit(thorough=True)["unaccounted"] == 1
    del mislaid
    assert not vector.any()


def test_the_head_plays_no_part():
    one, other = (np.full((100, 40, 3), RED, np.uint8) for _ in range(2))
    other[:17] = BLUE
    assert features(Colours(), one) @ features(Colours(), other) == pytest.approx(1)


def average_pool_model():
    """Return an ONNX file's bytes, written field by field."""

    def field(number, value):
        if isinstance(value, int):
            return bytes([number << 3, value])
        return bytes([number << 3 | 2, len(value)]) + value

    def tensor(name, shape):
        dimensions = b"".join(field(1, field(1, size)) for size in shape)
        return field(1, name) + field(2, field(1, field(1, 1) + field(2, dimensions)))

    node = field(1, b"x") + field(2, b"y") + field(4, b"GlobalAveragePool")
    graph = field(1, node) + field(2, b"g")
    graph += field(11, tensor(b"x", [1, 3, 64, 32])) + field(
        12, tensor(b"y", [1, 3, 1, 1])
    )
    return field(1, 8) + field(7, graph) + field(8, field(2, 13))


def test_a_users_onnx_model_gets_rgb_of_its_own_size(tmp_path):
    (path := tmp_path / "reid.onnx").write_bytes(average_pool_model())
    red = features(Model(path), np.full((100, 40, 3), RED, np.uint8))
    assert red[0] > 0 > red[2]
    path.write_bytes(b"no model")
    with pytest.raises(CommandError, match="not an ONNX model"):
        Model(path)


def tracks_of(venue, name):
    return [
        [key, seen.objects[name].id]
        for key, seen in venue.cameras.all.items()
        if name in seen.objects
    ]


def test_followed_boxes_move_a_person_and_give_their_posture(venue):
    venue.visit("a")
    venue.walk("a", 5, 5)
    venue.wait(3)
    before = venue.watch.crowd().visitor("a")
    venue.world.move("a", 5.3, 5)

    def follow():
        found = venue.cameras.all["cafe_cam"].objects["a"]
        track = {"id": found.id, "box": found.box, "posture": "fallen"}
        venue.watch.hear(FOLLOW, {"camera_id": "cafe_cam", "age": 0, "tracks": [track]})

    venue.wait(2, follow)
    after = venue.watch.crowd().visitor("a")
    assert (venue.error("a") < 0.1, after.posture) == (True, "fallen")
    assert after.radius < before.radius
    venue.wait(4)
    assert venue.watch.crowd().visitor("a").posture is None


@pytest.mark.parametrize(
    ("same", "other", "place", "binding"),
    [
        ("a", "b", (5, 5), Binding.BOUND),
        ("ab", "", (5, 5), Binding.LOST),
        ("a", "", (5, 5), Binding.LOST),
        ("a", "b", (15, 12), Binding.LOST),
    ],
)
def test_looks_only_break_a_clear_tie_nearby(venue, same, other, place, binding):
    venue.visit("a")
    venue.walk("a", 5, 4)
    venue.world.remove("a")
    venue.wait(6)
    venue.place("a", *place)
    venue.place("b", 6.5, 4)
    verdict = {
        key: [track for name in names for track in tracks_of(venue, name)]
        for key, names in (("same", same), ("other", other))
    }
    for _ in range(2):
        assert venue.watch.binding("a") is Binding.LOST
        venue.watch.hear(LIKENESS, {"session_id": "a", **verdict})
    assert venue.watch.binding("a") is binding
    assert binding is Binding.LOST or venue.error("a") < 0.5


@pytest.mark.opt_in
async def test_on_real_rtsp(site, tmp_path, loopback):
    """Needs `mediamtx` on PATH."""
    heard, camera = {}, load_cameras(site)["cafe_cam"]
    async with async_relay(tmp_path, site, camera, 5, heard.__setitem__) as relay:

        def tell(topic, data):
            relay.client.publish(topic, CloudEvent(topic, data, "/test").encode())

        async def playing():
            await relay.async_show(FLOOR)
            beat = heard.get("system/heartbeat/vision-companion")
            return beat and beat["cameras"]["cafe_cam"]

        async def audit():
            relay.companion.send_signal(signal.SIGUSR1)
            return json.loads(await relay.companion.stdout.readline())

        await eventually(playing, 60, 0.2)
        files = set(tmp_path.rglob("*"))
        found = TrackedObject("a", "cafe_cam", SIZE, standing(300), time.time())
        for n in range(25):
            box = standing(300 + 10 * min(n, 19))
            await relay.async_show(picture((box, RED)))
            if event := found.detect(time.time(), box, None):
                relay.publish("frigate/events", event)
            tell("vision/position/update", {"tracks": {"s1": [["cafe_cam", "a"]]}})
            await asyncio.sleep(0.2)
        assert math.dist(feet(heard[FOLLOW]["tracks"][0]["box"]), feet(box)) < 15
        assert heard[LIKENESS]["same"] == [["cafe_cam", "a"]]
        assert (await audit())["features"]

        tell("session/end", {"session_id": "s1"})

        async def wiped():
            return not any((await audit()).values())

        await eventually(wiped)
        assert set(tmp_path.rglob("*")) == files
    assert relay.companion.returncode == 0
