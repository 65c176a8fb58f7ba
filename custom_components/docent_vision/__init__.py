"""People on one floor plan, from Frigate's cameras."""

from custom_components.docent.site.reload import async_load_site_part
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.typing import ConfigType

from .actions import async_setup_actions
from .calibration import load_site
from .console import async_setup_console
from .const import DOMAIN
from .live import LiveFloor, VisionConfigEntry
from .memory import Memory

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [
    Platform.BINARY_SENSOR,
    Platform.BUTTON,
    Platform.CAMERA,
    Platform.EVENT,
    Platform.SENSOR,
]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Register the actions."""
    async_setup_actions(hass)
    await async_setup_console(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: VisionConfigEntry) -> None:
    """Start watching. An absent Frigate is no failure: its floor is unknown."""
    site = await async_load_site_part(hass, entry, load_site)
    floor = entry.runtime_data = LiveFloor(hass, entry, site.value)
    site.on_change = floor.async_survey
    await floor.async_start()
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    entry.async_on_unload(entry.add_update_listener(_async_reload))


async def async_unload_entry(hass: HomeAssistant, entry: VisionConfigEntry) -> None:
    """Stop watching."""
    await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: VisionConfigEntry) -> None:
    """Delete what was stored."""
    await Memory.async_remove(hass)


async def _async_reload(hass: HomeAssistant, entry: VisionConfigEntry) -> None:
    hass.config_entries.async_schedule_reload(entry.entry_id)
