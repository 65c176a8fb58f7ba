"""Which members of the suite are set up."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from .const import DOMAIN

PREFIX = f"{DOMAIN}_"


@callback
def async_member_entries(hass: HomeAssistant) -> list[ConfigEntry]:
    """Return the members' entries that are meant to run, loaded or not."""
    entries = hass.config_entries.async_entries(
        include_ignore=False, include_disabled=False
    )
    return [entry for entry in entries if entry.domain.startswith(PREFIX)]
