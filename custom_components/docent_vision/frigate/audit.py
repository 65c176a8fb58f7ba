"""Repairs for a running Frigate that does not match the site."""

from collections.abc import Collection, Iterator, Sequence

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ..calibration import Camera, Mode
from ..const import DOMAIN
from ..tracking.watch import Watch
from .api import CameraSetup
from .server import FrigateServer

STORES_IMAGES = "stores_images"
DETECT_SIZE = "detect_size"
AMBIGUOUS_CAMERA = "ambiguous_camera"
MISSING_CAMERA = "missing_camera"
NO_PEOPLE = "no_people"
TOO_OLD = "too_old"

type Finding = tuple[str, str, dict[str, str]]
"""Its kind, the camera or server that it is about, and the text's placeholders."""


def _mismatches(camera: Camera, live: CameraSetup) -> Iterator[Finding]:
    if (camera.optics or camera.regions) and live.size != camera.size:
        sizes = {"live": live.size, "calibrated": camera.size}
        texts = {name: f"{w}x{h}" for name, (w, h) in sizes.items()}
        yield DETECT_SIZE, camera.id, texts
    if camera.mode is Mode.TRACK and not live.tracks_people:
        yield NO_PEOPLE, camera.id, {}


def _findings(watch: Watch, servers: Sequence[FrigateServer]) -> Iterator[Finding]:
    hosts: dict[str, list[str]] = {key: [] for key in watch.site.cameras}
    for server in servers:
        if (setup := server.setup) is None:
            continue
        if setup.too_old:
            yield TOO_OLD, server.prefix, {"version": setup.version}
        keeping = []
        for camera in server.cameras():
            hosts[camera.id].append(server.prefix)
            live = setup.cameras[camera.frigate_name]
            keeping += [f"`{camera.frigate_name}.{key}`" for key in live.keeps_images]
            yield from _mismatches(camera, live)
        if keeping:
            yield STORES_IMAGES, server.prefix, {"settings": ", ".join(keeping)}
    all_read = all(server.setup for server in servers)
    for key, prefixes in hosts.items():
        if len(prefixes) > 1:
            yield AMBIGUOUS_CAMERA, key, {"servers": ", ".join(prefixes)}
        elif all_read and not prefixes and watch.site.cameras[key].mode != Mode.IGNORE:
            yield MISSING_CAMERA, key, {}


@callback
def async_audit(
    hass: HomeAssistant, watch: Watch, servers: Sequence[FrigateServer]
) -> None:
    """Raise and withdraw repairs, and distrust cameras that would mislead."""
    findings = list(_findings(watch, servers))
    blinding = DETECT_SIZE, AMBIGUOUS_CAMERA, NO_PEOPLE
    wrong = {key for kind, key, _ in findings if kind in blinding}
    for key, state in watch.coverage.states.items():
        state.miscalibrated = key in wrong
    async_withdraw(hass, keep={f"{kind}_{key}" for kind, key, _ in findings})
    for kind, key, placeholders in findings:
        ir.async_create_issue(
            hass,
            DOMAIN,
            f"{kind}_{key}",
            is_fixable=False,
            severity=ir.IssueSeverity.ERROR,
            translation_key=kind,
            translation_placeholders={"name": key, **placeholders},
        )


@callback
def async_withdraw(hass: HomeAssistant, keep: Collection[str] = ()) -> None:
    """Withdraw our repairs."""
    for domain, issue_id in list(ir.async_get(hass).issues):
        if domain == DOMAIN and issue_id not in keep:
            ir.async_delete_issue(hass, DOMAIN, issue_id)
