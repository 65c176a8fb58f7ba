"""Diagnostics, without keys or anyone's words."""

from dataclasses import asdict
from typing import Any

from yarl import URL

from homeassistant.components.diagnostics import async_redact_data
from homeassistant.const import CONF_PROMPT
from homeassistant.core import HomeAssistant

from .account import AgentsConfigEntry
from .const import CONF_BASE_URL, CONF_PROVIDER
from .providers import PRESETS


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: AgentsConfigEntry
) -> dict[str, Any]:
    """Return an account's settings and counts."""
    account, provider = entry.runtime_data, entry.data[CONF_PROVIDER]
    return {
        "provider": provider,
        # A proxy's address can itself be a secret.
        "usual_address": entry.data[CONF_BASE_URL] == PRESETS[provider].base_url,
        "scheme": URL(entry.data[CONF_BASE_URL]).scheme,
        "limits": dict(entry.options),
        "agents": [
            async_redact_data(dict(agent.data), {CONF_PROMPT})
            for agent in entry.subentries.values()
        ],
        "models": [asdict(model) for model in account.data],
        "usage": asdict(account.usage.totals),
    }
