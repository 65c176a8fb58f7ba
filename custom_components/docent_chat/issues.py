"""The repairs that a bot raises."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from .const import DOMAIN

# These report something that happened, so they stay until an admin has read them.
_PAST = frozenset({"storage_damaged", "messages_missed"})


@callback
def async_raise_issue(
    hass: HomeAssistant, entry: ConfigEntry, key: str, about: str = "", **values: str
) -> None:
    """Raise one bot's repair. `about` tells apart several of one kind."""
    ir.async_create_issue(
        hass,
        DOMAIN,
        f"{entry.entry_id}_{key}{about}",
        is_fixable=key in _PAST,
        is_persistent=key in _PAST,
        severity=ir.IssueSeverity.WARNING,
        translation_key=key,
        translation_placeholders={"bot": entry.title, **values},
    )


@callback
def async_clear_issues(hass: HomeAssistant, entry: ConfigEntry, key: str = "") -> None:
    """Clear one bot's repairs of a kind, or all of them."""
    for domain, issue_id in list(ir.async_get(hass).issues):
        if domain == DOMAIN and issue_id.startswith(f"{entry.entry_id}_{key}"):
            ir.async_delete_issue(hass, DOMAIN, issue_id)
