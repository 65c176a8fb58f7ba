"""What an admin is told under Repairs."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from .const import DOMAIN, MODEL_SETTINGS


@callback
def async_report_model(hass: HomeAssistant, entry: ConfigEntry, model: str) -> None:
    """Ask for a successor in each agent that uses a retired model."""
    for agent in entry.subentries.values():
        for setting in MODEL_SETTINGS:
            if agent.data.get(setting) == model:
                ir.async_create_issue(
                    hass,
                    DOMAIN,
                    f"{entry.entry_id}_{agent.subentry_id}_{setting}",
                    data={
                        "entry_id": entry.entry_id,
                        "subentry_id": agent.subentry_id,
                        "setting": setting,
                    },
                    is_fixable=True,
                    severity=ir.IssueSeverity.ERROR,
                    translation_key="model_retired",
                    translation_placeholders={"agent": agent.title, "model": model},
                )


@callback
def async_report_budget(
    hass: HomeAssistant, entry: ConfigEntry, *, spent: bool
) -> None:
    """Raise or withdraw the notice that an account has stopped for the day."""
    issue_id = f"{entry.entry_id}_budget"
    if not spent:
        ir.async_delete_issue(hass, DOMAIN, issue_id)
        return
    ir.async_create_issue(
        hass,
        DOMAIN,
        issue_id,
        is_fixable=False,
        severity=ir.IssueSeverity.WARNING,
        translation_key="budget_spent",
        translation_placeholders={"account": entry.title},
    )


@callback
def async_withdraw_issues(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Withdraw an account's issues. Those that still hold come back after a reload."""
    for domain, issue_id in list(ir.async_get(hass).issues):
        if domain == DOMAIN and issue_id.startswith(entry.entry_id):
            ir.async_delete_issue(hass, DOMAIN, issue_id)
