"""Config flow for a Discord bot account."""

from collections.abc import Mapping
from typing import Any, override

import discord
import probatio
from yarl import URL

from custom_components.docent_chat.flows.bridge import BridgeFlow
from homeassistant.config_entries import ConfigFlowResult
from homeassistant.const import CONF_TOKEN
from homeassistant.data_entry_flow import section
from homeassistant.helpers.selector import (
    TextSelector,
    TextSelectorConfig,
    TextSelectorType,
)

from .account import (
    UNREACHABLE,
    Account,
    Client,
    invite_link,
    missing_intents,
    portal_link,
)
from .const import CONF_ADVANCED, CONF_RELAY, DOMAIN

PORTAL = "https://discord.com/developers/applications"

SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_TOKEN): TextSelector(
            TextSelectorConfig(type=TextSelectorType.PASSWORD)
        ),
        probatio.Optional(CONF_ADVANCED): section(
            probatio.Schema({probatio.Optional(CONF_RELAY): TextSelector()}),
            {"collapsed": True},
        ),
    }
)


def _relay(typed: str) -> str | None:
    """Return a relay's origin. The token goes there unencrypted, so it is local."""
    try:
        url = URL(typed).origin()
    except ValueError:
        return None if typed else ""
    return str(url) if url.scheme == "http" and url.host == "127.0.0.1" else None


class DiscordConfigFlow(BridgeFlow, domain=DOMAIN):
    """Add a bot account, or change its token."""

    VERSION = 1

    def __init__(self) -> None:
        self._data: dict[str, str] = {}
        self._words = {"portal": PORTAL, "intents": "", "invite": ""}

    async def async_step_invite(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Give the link that adds the bot to a server."""
        if user_input is None:
            return self.async_show_form(
                step_id="invite", description_placeholders=self._words
            )
        return self.async_create_entry(title="Discord", data=self._data)

    @override
    async def async_connect(
        self, step: str, user_input: dict[str, Any] | None
    ) -> ConfigFlowResult:
        entry, errors = self.changed_entry, {}
        if user_input is not None and not (
            errors := await self._async_check(user_input)
        ):
            if entry is None:
                self._abort_if_unique_id_configured()
                return await self.async_step_invite()
            self._abort_if_unique_id_mismatch()
            return self.async_update_reload_and_abort(entry, data=self._data)
        if user_input is None and entry:
            user_input = {CONF_ADVANCED: {CONF_RELAY: entry.data[CONF_RELAY]}}
        return self.async_show_form(
            step_id=step,
            data_schema=self.add_suggested_values_to_schema(SCHEMA, user_input),
            errors=errors,
            description_placeholders=self._words,
        )

    async def _async_check(self, user_input: Mapping[str, Any]) -> dict[str, str]:
        token = user_input[CONF_TOKEN].strip().strip("\"'").removeprefix("Bot ").strip()
        relay = _relay(user_input.get(CONF_ADVANCED, {}).get(CONF_RELAY, "").strip())
        if relay is None:
            return {"base": "invalid_relay"}
        if not (token and token.isascii() and token.isprintable()):
            return {CONF_TOKEN: "invalid_auth"}
        self._data = {CONF_TOKEN: token, CONF_RELAY: relay}
        async with Client(Account.of(self._data)) as client:
            try:
                await client.login(token)
            except discord.LoginFailure:
                return {CONF_TOKEN: "invalid_auth"}
            except UNREACHABLE:
                return {"base": "cannot_connect"}
        self._words = {
            "portal": portal_link(client),
            "intents": missing_intents(client),
            "invite": invite_link(client),
        }
        if self._words["intents"]:
            return {"base": "missing_intent"}
        await self.async_set_unique_id(str(client.application_id))
        return {}
