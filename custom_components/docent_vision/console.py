"""Vision's part of the console: the checks on cameras and their calibration."""

from collections.abc import Iterator

from custom_components.docent.console.checks import Check, Duties, Topic, async_duties
from custom_components.docent.console.floor import unseen
from custom_components.docent.dashboard import async_add_module
from custom_components.docent.site.views import async_site_checks
from homeassistant.core import HomeAssistant

from . import calibration
from .advice import advise
from .const import DOMAIN
from .live import VisionConfigEntry
from .tracking.coverage import Health

_SILENT = (Health.OFFLINE, Health.FROZEN, Health.SWITCHED_OFF)


async def async_setup_console(hass: HomeAssistant) -> None:
    """Join the console."""
    async_site_checks(hass).readers[calibration.FILE] = calibration.load_site
    async_site_checks(hass).advisers[calibration.FILE] = advise
    async_duties(hass).append(Duties(check=_checks))
    await async_add_module(hass, DOMAIN, "vision.js")


def _checks(hass: HomeAssistant) -> Iterator[Check]:
    entries: list[VisionConfigEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    for watch in (entry.runtime_data.watch for entry in entries):
        for camera in watch.site.cameras.values():
            if camera.mode is calibration.Mode.IGNORE:
                continue
            health = watch.health(camera.id)
            yield Check(
                Topic.CAMERAS, camera.name, health if health in _SILENT else None
            )
            if health is Health.MISCALIBRATED:
                yield Check(Topic.CALIBRATION, camera.name, health)
        for zone in watch.site.floor.zones.values():
            blind = unseen(zone.shape, watch.site.view).area
            seen = f"{100 * (1 - blind / zone.shape.area):.0f}%"
            yield Check(Topic.CALIBRATION, zone.name, "unseen" if blind else None, seen)
