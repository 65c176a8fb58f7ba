"""`system/heartbeat/SERVICE`, for each member that is set up."""

from datetime import datetime, timedelta
import time

from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_time_interval

from .. import metrics
from ..members import PREFIX, async_member_entries
from .bus import async_get_bus

EVERY = timedelta(seconds=10)


@callback
def async_start_heartbeat(hass: HomeAssistant) -> None:
    """Beat until Home Assistant stops."""
    started, bus = time.monotonic(), async_get_bus(hass)

    @callback
    def beat(_now: datetime) -> None:
        healthy: dict[str, bool] = {}
        for entry in async_member_entries(hass):
            service = entry.domain.removeprefix(PREFIX)
            loaded = entry.state is ConfigEntryState.LOADED
            healthy[service] = loaded and healthy.get(service, True)
        metrics.SERVICE_UP.clear()
        for service, up in healthy.items():
            metrics.SERVICE_UP.labels(service).set(up)
            data = {
                "service": service,
                "status": "ok" if up else "degraded",
                "uptime_s": round(time.monotonic() - started),
            }
            bus.async_publish(service, f"system/heartbeat/{service}", data)

    async_track_time_interval(hass, beat, EVERY, cancel_on_shutdown=True)
