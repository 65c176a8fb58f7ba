"""The providers that an account can be at."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx2

from homeassistant.const import CONF_API_KEY
from homeassistant.core import HomeAssistant
from homeassistant.helpers.httpx_client import get_async_client
from homeassistant.helpers.importlib import async_import_module

from ..const import CONF_BASE_URL, CONF_PROVIDER
from .base import Provider


@dataclass(frozen=True, slots=True)
class Preset:
    """What is known of a provider before its library is loaded."""

    name: str
    module: str
    """Imported only when used, since each library takes seconds to load."""
    provider_class: str
    base_url: str = ""
    """Empty for a server of the user's own, which may also need no key."""
    model: str = ""
    searches: bool = False
    draws: bool = False


PRESETS = {
    "claude": Preset(
        "Claude",
        "claude",
        "Claude",
        "https://api.anthropic.com",
        "claude-haiku-5-5",
        searches=True,
    ),
}


async def async_make_provider(
    hass: HomeAssistant, account: Mapping[str, Any]
) -> Provider:
    """Return the provider for an entry's data."""
    preset = PRESETS[account[CONF_PROVIDER]]
    module = await async_import_module(hass, f"{__name__}.{preset.module}")
    kind: type[Provider] = getattr(module, preset.provider_class)
    http: httpx2.AsyncClient = get_async_client(hass)
    return await hass.async_add_executor_job(
        kind, http, account[CONF_BASE_URL], account.get(CONF_API_KEY, "")
    )
