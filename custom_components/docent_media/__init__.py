"""Chat's heavy skills: images, voice notes, video, pen-brush and YouTube."""

from functools import partial

from custom_components.docent_chat.features import async_add_feature
from homeassistant.config_entries import (
    SIGNAL_CONFIG_ENTRY_CHANGED,
    ConfigEntry,
    ConfigEntryChange,
)
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryNotReady
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from .const import DOMAIN
from .feature import Media
from .files import async_remove
from .workshop import MediaEntry, async_open_workshop, workshop_folder

PLATFORMS = [Platform.SENSOR]


async def async_setup_entry(hass: HomeAssistant, entry: MediaEntry) -> None:
    """Give every bot the skills. Each stays off until a room allows it."""
    try:
        workshop = await async_open_workshop(hass, entry)
    except OSError as err:
        raise ConfigEntryNotReady(
            translation_domain=DOMAIN,
            translation_key="no_folder",
            translation_placeholders={"folder": str(workshop_folder(hass))},
        ) from err
    entry.runtime_data = workshop

    @callback
    def clear_after_bot(change: ConfigEntryChange, changed: ConfigEntry) -> None:
        if change is ConfigEntryChange.REMOVED:
            folder = workshop.folder / changed.entry_id
            entry.async_create_task(hass, async_remove(hass, folder))

    entry.async_on_unload(
        async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, clear_after_bot)
    )
    await async_add_feature(hass, entry, partial(Media, workshop=workshop))
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)


async def async_unload_entry(hass: HomeAssistant, entry: MediaEntry) -> None:
    """Stop the skills. Their jobs go on when the entry loads again."""
    await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: MediaEntry) -> None:
    """Delete the jobs' files, and the key without which nothing stored can be read."""
    await async_remove(hass, workshop_folder(hass))
