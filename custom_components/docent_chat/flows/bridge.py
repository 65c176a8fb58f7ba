"""What the config flows of all bridges share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, override

from homeassistant.config_entries import (
    SOURCE_USER,
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    FlowType,
)

from ..const import CONF_BRIDGE, DOMAIN


class BridgeFlow(ConfigFlow, ABC):
    """One form adds or changes a bridge. A new bridge leads on to its bot."""

    @abstractmethod
    async def async_connect(
        self, step: str, user_input: dict[str, Any] | None
    ) -> ConfigFlowResult:
        """Show the form under a step's id, or act on it."""

    @property
    def changed_entry(self) -> ConfigEntry | None:
        """Return the bridge that is being changed, unless one is being added."""
        if self.source == SOURCE_USER:
            return None
        return self.hass.config_entries.async_get_known_entry(self.context["entry_id"])

    @override
    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask how the platform is reached."""
        return await self.async_connect("user", user_input)

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask again."""
        return await self.async_connect("reconfigure", user_input)

    async def async_step_reauth(self, data: Mapping[str, Any]) -> ConfigFlowResult:
        """Start over a refused token."""
        return await self.async_step_reauth_confirm()

    async def async_step_reauth_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the new token."""
        return await self.async_connect("reauth_confirm", user_input)

    @override
    async def async_on_create_entry(self, result: ConfigFlowResult) -> ConfigFlowResult:
        """Go straight on to the bot."""
        flow = await self.hass.config_entries.flow.async_init(
            DOMAIN,
            context={"source": SOURCE_USER},
            data={CONF_BRIDGE: result["result"].entry_id},
        )
        result["next_flow"] = (FlowType.CONFIG_FLOW, flow["flow_id"])
        return result
