"""Diagnostics: set-up and counts, with no position and no password."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from homeassistant.core import HomeAssistant

from .live import VisionConfigEntry


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: VisionConfigEntry
) -> dict[str, Any]:
    """Return the state of every server, camera and zone."""
    floor = entry.runtime_data
    watch, census = floor.watch, floor.census
    tracks = Counter(camera for camera, _ in watch.tracker.tracks)
    return {
        "servers": {
            server.prefix: {
                "reachable": server.reachable,
                "setup": asdict(server.setup) if server.setup else None,
            }
            for server in floor.servers
        },
        "cameras": {
            key: {
                "mode": camera.mode,
                "health": census.cameras[key],
                "size": camera.size,
                "view_m2": round(camera.view.area, 1),
                "tracks": tracks[key],
            }
            for key, camera in watch.site.cameras.items()
        },
        "zones": {key: asdict(zone) for key, zone in census.zones.items()},
        "people": dict(census.presences),
        "visits": dict(Counter(visit.binding for visit in watch.visits.all.values())),
    }
