"""Replace a retired model."""

from typing import Any

import probatio

from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import CONF_MODEL
from homeassistant.core import HomeAssistant

from .agent_flow import model_selector


class ReplaceModelFlow(RepairsFlow):
    """Ask for the model that takes a retired one's place in one agent."""

    def __init__(self, entry_id: str, subentry_id: str, setting: str) -> None:
        self._entry_id = entry_id
        self._subentry_id = subentry_id
        self._setting = setting

    async def async_step_init(
        self, user_input: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        """Start the flow."""
        return await self.async_step_model()

    async def async_step_model(
        self, user_input: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        """Ask for the model."""
        entries = self.hass.config_entries
        entry = entries.async_get_entry(self._entry_id)
        if (
            entry is None
            or entry.state is not ConfigEntryState.LOADED
            or (agent := entry.subentries.get(self._subentry_id)) is None
        ):
            return self.async_abort(reason="entry_not_loaded")
        if user_input is not None:
            settings = {**agent.data, self._setting: user_input[CONF_MODEL]}
            entries.async_update_subentry(entry, agent, data=settings)
            return self.async_create_entry(data={})
        return self.async_show_form(
            step_id="model",
            data_schema=probatio.Schema(
                {probatio.Required(CONF_MODEL): model_selector(entry)}
            ),
            description_placeholders={
                "agent": agent.title,
                "model": agent.data.get(self._setting, ""),
            },
        )


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, Any]
) -> RepairsFlow:
    """Return the flow for the one issue that can be fixed here."""
    return ReplaceModelFlow(**data)
