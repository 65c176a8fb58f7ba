"""Diagnostics, without anyone's words or ids, and without the proxy's address."""

from typing import Any

from homeassistant.components.diagnostics import async_redact_data
from homeassistant.core import HomeAssistant

from .const import CONF_CERTIFICATE, CONF_PROXY
from .workshop import MediaEntry

_SHOWN = ("skill", "state", "reason", "created", "changed", "starts", "sends")


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: MediaEntry
) -> dict[str, Any]:
    """Return the settings and how each remembered job stands."""
    return {
        "settings": async_redact_data(entry.data, {CONF_CERTIFICATE, CONF_PROXY}),
        "jobs": [
            {name: getattr(job, name) for name in _SHOWN}
            for jobs in entry.runtime_data.ledgers.values()
            for job in jobs.values()
        ],
    }
