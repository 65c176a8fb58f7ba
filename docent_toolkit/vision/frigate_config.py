"""What Docent needs of Frigate's and go2rtc's files, beside the user's settings."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from custom_components.docent.site import floor
from custom_components.docent.site.draft import inline
from custom_components.docent.site.values import identifier
from custom_components.docent_vision.calibration import Camera, Mode, load_site
from custom_components.docent_vision.frigate.api import IMAGE_SETTINGS
from custom_components.docent_vision.tracking.optics import Optics

from ..cli import CommandError
from .editing import Draft
from .frigate_zones import apply_edits, coordinates, read_coordinates, zone_names

HEADER = """\
`docent frigate` keeps the zones, detect sizes and privacy settings in step with
the site folder. Everything else is yours, and stays as you write it."""
LEDGER_HEADER = """\
The zones as `docent frigate` last wrote them, which tells its own from yours
and shows what was edited in Frigate. Do not change this file."""
RELAY = "go2rtc:8554"
RELAY_PASSWORD = "FRIGATE_GO2RTC_PASSWORD"


class FrigateFiles:
    """One Frigate server's folder."""

    def __init__(self, site: Path, folder: Path, prefix: str | None) -> None:
        self._folder = site
        self._site = load_site(site)
        # Frigate reads config.yml, and config.yaml only where that is missing.
        files = [folder / "config.yml", folder / "config.yaml"]
        self.config = Draft(next(filter(Path.exists, files), files[0]), HEADER)
        self.relay = Draft(folder / "go2rtc.yaml", HEADER)
        self.ledger = Draft(folder / "docent-zones.yaml", LEDGER_HEADER)
        self._prefix = prefix or self.config.get("mqtt", "topic_prefix") or "frigate"
        self._cameras = [
            camera
            for camera in self._site.cameras.values()
            if self._site.camera(self._prefix, camera.frigate_name) is camera
            and camera.mode is not Mode.IGNORE
        ]
        if not self._cameras:
            raise CommandError(f"no calibrated camera belongs to `{self._prefix}`")
        taken = {c.frigate_name for c in self._cameras} | {
            *self.config.names("cameras")
        }
        self._names = zone_names(self._site, taken)

    def edited(self) -> Iterator[tuple[Camera, str]]:
        """Give each camera and zone id that someone has drawn otherwise in Frigate."""
        for camera in self._cameras:
            for key, name in self._names.items():
                drawn = self._drawn(self.config, camera, name)
                wanted = coordinates(camera, self._site.floor.zones[key].shape)
                known = (
                    self._drawn(self.ledger, camera, name),
                    self._read(wanted, camera),
                )
                if drawn and not any(drawn.equals_exact(k, 0.5) for k in known if k):
                    yield camera, key

    def generate(self) -> None:
        """Bring the drafts into step with the site."""
        config = self.config
        config.offer("mqtt", "host", value="mosquitto")
        if config.changes:
            config.offer("mqtt", "user", value="frigate")
            config.offer("mqtt", "password", value="{FRIGATE_MQTT_PASSWORD}")
        if self._prefix != (config.get("mqtt", "topic_prefix") or "frigate"):
            config.put("mqtt", "topic_prefix", value=self._prefix)
            config.offer("mqtt", "client_id", value=self._prefix)
        # Other cameras of the same Frigate keep what they inherit.
        if {*config.names("cameras")} <= {c.frigate_name for c in self._cameras}:
            for setting in (
                "record",
                "snapshots",
                "face_recognition",
                "semantic_search",
            ):
                config.put(setting, "enabled", value=False)
        self.ledger.offer("version", value=1)
        for camera in self._cameras:
            self._camera(camera)
            self._zones(camera)
            self._stream(camera)

    def import_edits(self, new: Collection[str]) -> Draft:
        """Return `zones.yaml` with Frigate's edits, and with its zones named `new`."""
        edits: dict[str, dict[Optics, tuple[BaseGeometry, BaseGeometry]]] = {}
        for camera, key in (*self.edited(), *self._strangers(new)):
            name, nothing = self._names.get(key, key), shapely.Polygon()
            if camera.optics:
                edits.setdefault(key, {})[camera.optics] = (
                    self._drawn(self.ledger, camera, name)
                    or camera.optics.pixels_over(self._shape(key)),
                    self._drawn(self.config, camera, name) or nothing,
                )
        plan = Draft(self._folder / floor.FILE)
        for key, views in edits.items():
            if (shape := apply_edits(self._shape(key), views)) is None:
                raise CommandError(f"these edits would leave {key} in pieces or holed")
            corners = shape.exterior.coords[:-1]
            value = inline([[round(x, 2) + 0, round(y, 2) + 0] for x, y in corners])
            short = isinstance(plan.get("zones", key), list)
            plan.put("zones", key, *(() if short else ["polygon_world"]), value=value)
        return plan

    def _shape(self, key: str) -> shapely.Polygon:
        zone = self._site.floor.zones.get(key)
        return zone.shape if zone else shapely.Polygon()

    def _strangers(self, names: Collection[str]) -> Iterator[tuple[Camera, str]]:
        for name in set(names) - self._names.keys():
            cameras = [c for c in self._cameras if self._drawn(self.config, c, name)]
            if not cameras:
                raise CommandError(f"no calibrated camera has a zone called {name}")
            yield from ((camera, identifier(name)) for camera in cameras)

    def _drawn(self, draft: Draft, camera: Camera, name: str) -> shapely.Polygon | None:
        keys = "cameras", camera.frigate_name, "zones", name, "coordinates"
        try:
            return self._read(draft.get(*keys), camera)
        except ValueError as err:
            raise draft.error(keys, "expected x,y pairs around one area") from err

    def _read(self, value: Any, camera: Camera) -> shapely.Polygon | None:
        return None if value is None else read_coordinates(value, camera.size)

    def _camera(self, camera: Camera) -> None:
        config, at = self.config, ("cameras", camera.frigate_name)
        path = f"rtsp://docent:{{{RELAY_PASSWORD}}}@{RELAY}/{camera.frigate_name}"
        source = {
            "path": path,
            "input_args": "preset-rtsp-restream",
            "roles": inline(["detect"]),
        }
        config.offer(*at, "ffmpeg", "inputs", value=[source])
        config.put(*at, "detect", "enabled", value=True)
        config.put(*at, "detect", "width", value=camera.size[0])
        config.put(*at, "detect", "height", value=camera.size[1])
        if (labels := config.get(*at, "objects", "track")) is None:
            labels = config.get("objects", "track")
        if camera.optics and isinstance(labels, list) and "person" not in labels:
            config.put(*at, "objects", "track", value=inline([*labels, "person"]))
        for setting in IMAGE_SETTINGS:
            config.put(*at, setting, "enabled", value=False)
            for profile in config.names(*at, "profiles"):
                if config.get(*at, "profiles", profile, setting, "enabled"):
                    config.put(
                        *at, "profiles", profile, setting, "enabled", value=False
                    )
        # These send pictures to a model.
        for part in ("objects", "review"):
            if config.get(*at, part, "genai", "enabled") or config.get(
                part, "genai", "enabled"
            ):
                config.put(*at, part, "genai", "enabled", value=False)

    def _zones(self, camera: Camera) -> None:
        at = "cameras", camera.frigate_name, "zones"
        wanted = {
            name: (zone.name, drawn)
            for key, name in self._names.items()
            for zone in (self._site.floor.zones[key],)
            if (drawn := coordinates(camera, zone.shape))
        }
        for stale in {*self.ledger.names(*at), *self._names.values()} - wanted.keys():
            self.config.put(*at, stale, value=None)
            self.ledger.put(*at, stale, value=None)
        for name, (title, drawn) in wanted.items():
            self.config.put(*at, name, "friendly_name", value=title)
            self.config.put(*at, name, "coordinates", value=drawn)
            self.ledger.put(*at, name, "coordinates", value=drawn)

    def _stream(self, camera: Camera) -> None:
        relay, name = self.relay, camera.frigate_name
        if not relay.path.exists():
            for server, port in (("api", 1984), ("rtsp", 8554)):
                relay.put(server, "listen", value=f":{port}")
                relay.put(server, "username", value="docent")
                relay.put(server, "password", value=f"${{{RELAY_PASSWORD}}}")
            # On one network, no outside server need learn of a viewer.
            relay.put("webrtc", "ice_servers", value=[])
        variable = f"{name}_URL".upper().replace("-", "_")
        relay.offer("streams", name, value=f"${{{variable}}}")
