"""The settings that span members."""

from homeassistant.core import HomeAssistant, callback

from .const import DOMAIN


@callback
def async_listed(hass: HomeAssistant, option: str) -> list[str]:
    """Return a list from the foundation's options; empty when it has no entry."""
    return [
        value
        for entry in hass.config_entries.async_entries(DOMAIN, include_disabled=False)
        for value in entry.options.get(option, [])
    ]
