"""`docent frigate`."""

import re

from hypothesis import given, settings, strategies as st
import pytest
from ruamel.yaml import YAML
import shapely

from custom_components.docent.site.floor import load_floor
from custom_components.docent_vision.calibration import Camera
from custom_components.docent_vision.tracking.optics import Optics
from docent_toolkit import SUITE
from docent_toolkit.cli import main
from docent_toolkit.vision.frigate_zones import coordinates, read_coordinates

OWN = """\
# My own notes.
mqtt: {host: nas.local}
record: {enabled: true}
objects: {track: [dog]}
cameras:
  garage:
    ffmpeg: {inputs: [{path: "rtsp://garage", roles: [detect]}]}
    detect: &usual {width: 640, height: 480, fps: 7}
  cafe_cam:
    ffmpeg: {inputs: [{path: "rtsp://cafe", roles: [detect]}]}
    detect: *usual
    snapshots: {enabled: true}
    zones:
      till: {coordinates: "0.4,0.4,0.6,0.4,0.6,0.6,0.4,0.6"}
"""


class Folder:
    def __init__(self, site, capsys):
        self.site, self.capsys = site, capsys
        self.file = site.parent / "frigate" / "config.yml"
        self.file.parent.mkdir()

    def run(self, *more):
        status = main(
            ["frigate", str(self.file.parent), "--site", str(self.site), *more]
        )
        return status, "".join(self.capsys.readouterr())

    @property
    def config(self):
        return YAML(typ="safe").load(self.file)

    def redraw(self, camera, zone, old, new):
        drawn = self.config["cameras"][camera]["zones"][zone]["coordinates"]
        assert old in drawn
        self.file.write_text(
            self.file.read_text().replace(drawn, drawn.replace(old, new))
        )

    def replan(self, old, new):
        plan = self.site / "zones.yaml"
        plan.write_text(plan.read_text().replace(old, new))


@pytest.fixture
def folder(site, capsys):
    return Folder(site, capsys)


def test_the_example_is_in_step():
    site = str(SUITE / "config" / "docent")
    assert main(["frigate", str(SUITE / "frigate"), "--site", site, "--check"]) == 0


def test_a_camera_that_tracks_nothing_is_made_to_track_people(folder):
    folder.file.write_text("cameras: {cafe_cam: {objects: {track: []}}}")
    folder.run()
    assert folder.config["cameras"]["cafe_cam"]["objects"]["track"] == ["person"]


def test_the_users_settings_stay_and_pictures_are_off(folder):
    folder.file.write_text(OWN)
    assert folder.run()[0] == 0
    before, after = YAML(typ="safe").load(OWN), folder.config
    assert folder.file.read_text().startswith("# My own notes.")
    assert (after["mqtt"], after["record"]) == (before["mqtt"], before["record"])
    assert after["cameras"]["garage"] == before["cameras"]["garage"]
    cafe = after["cameras"]["cafe_cam"]
    assert cafe["ffmpeg"] == before["cameras"]["cafe_cam"]["ffmpeg"]
    assert cafe["detect"] == {"width": 1280, "height": 960, "fps": 7, "enabled": True}
    assert cafe["objects"]["track"] == ["dog", "person"]
    assert {"till", "cafe"} <= cafe["zones"].keys()
    for setting in ("record", "snapshots", "mqtt", "face_recognition"):
        assert cafe[setting] == {"enabled": False}
    assert folder.run("--check")[0] == 0


def test_check_reports_drift_and_writes_nothing(folder):
    folder.run()
    written = folder.file.read_text()
    folder.replan("[10, 16], [0, 16]", "[10, 15], [0, 15]")
    status, out = folder.run("--check")
    assert (status, folder.file.read_text()) == (1, written)
    assert "cameras.vehicle_cam.zones.vehicle.coordinates differs" in out
    assert folder.run()[0] == folder.run("--check")[0] == 0


def test_a_renamed_zone_leaves_nothing_and_avoids_camera_names(folder):
    folder.run()
    folder.replan("  park:", "  park_cam:")
    folder.run()
    zones = folder.config["cameras"]["hall_cam"]["zones"]
    assert zones.keys() == {"cafe", "park_cam_zone", "vehicle", "home"}


def test_an_edit_in_frigate_is_kept_until_imported_or_discarded(folder):
    folder.run()
    folder.redraw("hall_cam", "cafe", "0.186,0.676", "0.249,0.676")
    status, out = folder.run()
    assert (status, "cafe on hall_cam" in out) == (1, True)
    assert folder.run("--import")[0] == folder.run("--check")[0] == 0
    wanted = shapely.Polygon([(2, 0), (10, 0), (10, 8), (0, 8)])
    cafe = load_floor(folder.site).zones["cafe"]
    assert (cafe.name, len(cafe.shape.exterior.coords)) == ("Cafe", 5)
    assert cafe.shape.hausdorff_distance(wanted) < 0.05
    assert "# The floor plan" in (folder.site / "zones.yaml").read_text()

    folder.redraw("hall_cam", "park", "0.814", "0.9")
    assert folder.run("--force")[0] == 0
    assert (
        "0.814" in folder.config["cameras"]["hall_cam"]["zones"]["park"]["coordinates"]
    )


def test_importing_from_a_partial_view_keeps_the_rest_of_the_zone(folder):
    folder.run()
    corners = folder.config["cameras"]["lobby_cam"]["zones"]["cafe"]["coordinates"]
    near = max(corners.split(",")[1::2], key=float)
    folder.redraw("lobby_cam", "cafe", near, f"{float(near) - 0.05:.3f}")
    assert folder.run("--import")[0] == 0
    cafe = load_floor(folder.site).zones["cafe"].shape
    assert cafe.covers(shapely.box(0.1, 3, 9.9, 7.9))
    assert not cafe.covers(shapely.Point(5, 0.2))


def test_a_new_zone_is_imported_by_name(folder):
    folder.file.write_text(OWN)
    assert folder.run("--import", "till")[0] == 0
    assert load_floor(folder.site).zones["till"].shape.covers(shapely.Point(5, 3.6))


def test_a_broken_config_is_left_alone(folder):
    folder.file.write_text("mqtt: {}\ncameras: [a]\n")
    status, out = folder.run()
    assert (status, "config.yml:2:" in out) == (1, True)


# It looks along the floor, so the horizon is in its frame and zones lie behind it.
LEVEL = ((3.0, 0.0, -1920.0), (0.0, 0.0, 2700.0), (0.0, 1.0, -200.0))


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.tuples(*[st.floats(-60, 60)] * 2, *[st.floats(0.5, 200)] * 2),
    st.sampled_from([0, -0.3]),
)
def test_coordinates_keep_frigates_rules_and_show_only_the_zone(rectangle, distortion):
    x, y, width, depth = rectangle
    zone, optics = (
        shapely.box(x, y, x + width, y + depth),
        Optics((1280, 720), LEVEL, distortion),
    )
    text = coordinates(Camera("c", "c", "c", optics.size, optics), zone)
    if text is None:
        assert (zone & optics.view).area < 10
        return
    for word in text.split(","):
        assert re.fullmatch(r"1|0|0\.\d{1,3}", word)
        assert not word > "1.0"
    inside = shapely.Polygon(
        (float(u) * 1280, float(v) * 720)
        for u, v in re.findall(r"([^,]+),([^,]+)", text)
    ).centroid
    assert zone.distance(shapely.Point(optics.locate(inside.x, inside.y))) < 1
    assert read_coordinates(text, optics.size).area
