"""Live pictures for the console. Only Home Assistant ever sees a password."""

from collections.abc import Iterator
from typing import override

from yarl import URL

from homeassistant.components.camera import (
    Camera,
    CameraEntityDescription,
    CameraEntityFeature,
)
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from . import calibration
from .entity import VisionEntity, async_follow_site
from .frigate.api import FrigateError
from .frigate.server import FrigateServer
from .live import LiveFloor, VisionConfigEntry

PARALLEL_UPDATES = 0

LIVE = CameraEntityDescription(key="live", name=None)
STILL_HEIGHT = 480


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VisionConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Set up the entities."""
    async_follow_site(hass, entry, async_add_entities, _entities)


def _entities(floor: LiveFloor) -> Iterator[VisionEntity]:
    for camera in floor.watch.site.cameras.values():
        if camera.mode is not calibration.Mode.IGNORE:
            yield LiveCamera(floor, camera)


class LiveCamera(VisionEntity, Camera):
    """Stills come from Frigate, and video from go2rtc where its address is known."""

    def __init__(self, floor: LiveFloor, camera: calibration.Camera) -> None:
        VisionEntity.__init__(self, floor, LIVE, camera)
        Camera.__init__(self)
        if any(server.relay for server in floor.servers):
            self._attr_supported_features = CameraEntityFeature.STREAM

    def _source(self) -> tuple[FrigateServer, str] | None:
        """Return the server that has this camera, and its name there."""
        if camera := self.floor.watch.site.cameras.get(self.part_id):
            # Core asks for the stream once, maybe before Frigate has ever answered.
            servers = sorted(
                self.floor.servers, key=lambda s: camera not in s.cameras()
            )
            for server in servers:
                if camera.server in (None, server.prefix):
                    return server, camera.frigate_name
        return None

    @override
    async def async_camera_image(
        self, width: int | None = None, height: int | None = None
    ) -> bytes | None:
        if (source := self._source()) is None:
            return None
        server, name = source
        try:
            return await server.api.async_latest_frame(name, height=STILL_HEIGHT)
        except FrigateError:
            return None

    @override
    async def stream_source(self) -> str | None:
        source = self._source()
        if source and source[0].relay:
            return str(URL(source[0].relay) / source[1])
        return None
