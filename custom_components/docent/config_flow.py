"""Config flow for the settings that span members."""

from typing import Any, override

import probatio

from homeassistant.config_entries import (
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    OptionsFlow,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.selector import (
    SelectOptionDict,
    SelectSelector,
    SelectSelectorConfig,
    TextSelector,
    TextSelectorConfig,
)

from .const import CONF_OPERATORS, CONF_PUBLIC_CONTACTS, DOMAIN


async def _async_schema(hass: HomeAssistant) -> probatio.Schema:
    users = [
        SelectOptionDict(value=user.id, label=user.name or user.id)
        for user in await hass.auth.async_get_users()
        if not user.system_generated
    ]
    return probatio.Schema(
        {
            probatio.Optional(CONF_OPERATORS): SelectSelector(
                SelectSelectorConfig(options=users, multiple=True, sort=True)
            ),
            probatio.Optional(CONF_PUBLIC_CONTACTS): TextSelector(
                TextSelectorConfig(multiple=True)
            ),
        }
    )


class DocentConfigFlow(ConfigFlow, domain=DOMAIN):
    """Create the one entry."""

    VERSION = 1

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        """Return the flow that changes the settings."""
        return DocentOptionsFlow()

    @override
    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the settings."""
        if user_input is not None:
            return self.async_create_entry(title="Docent", data={}, options=user_input)
        return self.async_show_form(
            step_id="user", data_schema=await _async_schema(self.hass)
        )


class DocentOptionsFlow(OptionsFlow):
    """Change the settings."""

    async def async_step_init(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the settings."""
        if user_input is not None:
            return self.async_create_entry(data=user_input)
        return self.async_show_form(
            step_id="init",
            data_schema=self.add_suggested_values_to_schema(
                await _async_schema(self.hass), self.config_entry.options
            ),
        )
