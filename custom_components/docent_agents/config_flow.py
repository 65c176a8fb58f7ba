"""Flows for an account and its limits."""

from collections.abc import Mapping
from typing import Any, override

import probatio

from custom_components.docent.ask import Failure
from custom_components.docent.ask.places import DEFAULT_PLACES
from homeassistant.config_entries import (
    SOURCE_USER,
    ConfigEntry,
    ConfigEntryState,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentryFlow,
    FlowType,
    OptionsFlow,
    SubentryFlowContext,
)
from homeassistant.const import CONF_API_KEY, CONF_NAME
from homeassistant.core import callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.selector import (
    SelectSelector,
    SelectSelectorConfig,
    TextSelector,
    TextSelectorConfig,
    TextSelectorType,
)

from .account import async_list_models
from .agent_flow import AgentFlow, whole_number
from .const import (
    CONF_BASE_URL,
    CONF_CONCURRENT_CALLS,
    CONF_DAILY_TOKENS,
    CONF_PROVIDER,
    DOMAIN,
    SUBENTRY_AGENT,
)
from .errors import AgentError
from .providers import PRESETS, async_make_provider

_KEY = TextSelector(TextSelectorConfig(type=TextSelectorType.PASSWORD))
_URL = TextSelector(TextSelectorConfig(type=TextSelectorType.URL))
_PROVIDER = SelectSelector(
    SelectSelectorConfig(options=list(PRESETS), translation_key=CONF_PROVIDER)
)
_LIMITS = probatio.Schema(
    {
        probatio.Required(CONF_CONCURRENT_CALLS, default=DEFAULT_PLACES): whole_number(
            1, 100
        ),
        probatio.Optional(CONF_DAILY_TOKENS): whole_number(1, 10**12),
    }
)
_ERRORS = {
    Failure.AUTH: "invalid_auth",
    Failure.NETWORK: "cannot_connect",
    Failure.TIMEOUT: "cannot_connect",
    Failure.UNAVAILABLE: "not_an_api",
    Failure.QUOTA: "quota",
    Failure.RATE_LIMIT: "rate_limit",
}


class AccountFlow(ConfigFlow, domain=DOMAIN):
    """Add an account, or change its key or address."""

    VERSION = 1

    _provider: str

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        """Return the flow for the account's limits."""
        return LimitsFlow()

    @classmethod
    @callback
    @override
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        """Return the flow for an agent."""
        return {SUBENTRY_AGENT: AgentFlow}

    @override
    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the provider."""
        if user_input is not None:
            self._provider = user_input[CONF_PROVIDER]
            return await self.async_step_account()
        return self.async_show_form(
            step_id="user",
            data_schema=probatio.Schema({probatio.Required(CONF_PROVIDER): _PROVIDER}),
        )

    async def async_step_account(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the key and the address."""
        preset, errors = PRESETS[self._provider], {}
        if user_input is not None:
            data = _tidy({CONF_PROVIDER: self._provider, **user_input})
            self._async_abort_entries_match(data)
            if not (errors := await self._async_check(data)):
                return self.async_create_entry(title=user_input[CONF_NAME], data=data)
        # A hosted service needs a key; a server of one's own may have none.
        key = probatio.Required if preset.base_url else probatio.Optional
        fields = {
            probatio.Required(CONF_NAME, default=preset.name): TextSelector(),
            key(CONF_API_KEY): _KEY,
            probatio.Required(
                CONF_BASE_URL, default=preset.base_url or probatio.UNDEFINED
            ): _URL,
        }
        return self._form("account", fields, user_input, errors)

    @override
    async def async_on_create_entry(self, result: ConfigFlowResult) -> ConfigFlowResult:
        """Go on to the account's first agent."""
        if (entry := result["result"]).state is ConfigEntryState.LOADED:
            flow = await self.hass.config_entries.subentries.async_init(
                (entry.entry_id, SUBENTRY_AGENT),
                context=SubentryFlowContext(source=SOURCE_USER),
            )
            result["next_flow"] = (FlowType.CONFIG_SUBENTRIES_FLOW, flow["flow_id"])
        return result

    async def async_step_reauth(
        self, entry_data: Mapping[str, Any]
    ) -> ConfigFlowResult:
        """Start over with a key that the provider refused."""
        return await self.async_step_reauth_confirm()

    async def async_step_reauth_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for a new key."""
        fields = {probatio.Required(CONF_API_KEY): _KEY}
        return await self._async_change(
            "reauth_confirm", self._get_reauth_entry(), fields, user_input
        )

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for a new address or key."""
        entry = self._get_reconfigure_entry()
        fields = {
            probatio.Optional(CONF_API_KEY): _KEY,
            probatio.Required(CONF_BASE_URL, default=entry.data[CONF_BASE_URL]): _URL,
        }
        return await self._async_change("reconfigure", entry, fields, user_input)

    async def _async_change(
        self,
        step_id: str,
        entry: ConfigEntry,
        fields: dict[Any, Any],
        user_input: dict[str, Any] | None,
    ) -> ConfigFlowResult:
        errors: dict[str, str] = {}
        if user_input is not None:
            given = {name: value for name, value in user_input.items() if value}
            data = _tidy({**entry.data, **given})
            moved = data[CONF_BASE_URL] != entry.data[CONF_BASE_URL]
            if moved and data[CONF_API_KEY] and CONF_API_KEY not in given:
                # The stored key goes only to the address that it was given for.
                errors = {CONF_API_KEY: "key_needed"}
            elif not (errors := await self._async_check(data)):
                # A loaded entry reloads itself when it changes.
                if entry.update_listeners:
                    return self.async_update_and_abort(entry, data=data)
                return self.async_update_reload_and_abort(entry, data=data)
        return self._form(step_id, fields, user_input, errors)

    def _form(
        self,
        step_id: str,
        fields: dict[Any, Any],
        user_input: dict[str, Any] | None,
        errors: dict[str, str],
    ) -> ConfigFlowResult:
        schema = self.add_suggested_values_to_schema(
            probatio.Schema(fields), user_input
        )
        return self.async_show_form(step_id=step_id, data_schema=schema, errors=errors)

    async def _async_check(self, data: Mapping[str, Any]) -> dict[str, str]:
        try:
            cv.url(data[CONF_BASE_URL])
        except probatio.Invalid, ValueError:
            return {CONF_BASE_URL: "invalid_url"}
        key = data[CONF_API_KEY]
        if not (key.isascii() and key.isprintable()) or (
            PRESETS[data[CONF_PROVIDER]].base_url and not key
        ):
            return {CONF_API_KEY: "invalid_key"}
        try:
            provider = await async_make_provider(self.hass, data)
            await async_list_models(provider, new_key=True)
        except AgentError as err:
            return {"base": _ERRORS.get(err.failure, "provider_error")}
        return {}


def _tidy(given: Mapping[str, Any]) -> dict[str, str]:
    """Return an entry's data, without what pasting adds."""
    return {
        CONF_PROVIDER: given[CONF_PROVIDER],
        CONF_BASE_URL: given[CONF_BASE_URL].strip().rstrip("/"),
        CONF_API_KEY: given.get(CONF_API_KEY, "").strip(),
    }


class LimitsFlow(OptionsFlow):
    """Change how much an account may be used."""

    async def async_step_init(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the limits."""
        if user_input is not None:
            return self.async_create_entry(data=user_input)
        return self.async_show_form(
            step_id="init",
            data_schema=self.add_suggested_values_to_schema(
                _LIMITS, self.config_entry.options
            ),
        )
