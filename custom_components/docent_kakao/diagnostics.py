"""Diagnostics, without the address, the token or the account."""

from typing import Any

from homeassistant.const import CONF_TOKEN
from homeassistant.core import HomeAssistant

from . import KakaoEntry


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: KakaoEntry
) -> dict[str, Any]:
    """Return what kind of Iris answers."""
    bridge = entry.runtime_data
    return {
        "fork": bridge.identity.fork,
        "has_token": bool(entry.data[CONF_TOKEN]),
        "account_known": bridge.identity.account_id != "0",
        "uploads": bridge.traits.uploads,
    }
