"""Config flow: the entry is the first Frigate server, and subentries are the others."""

from collections.abc import Mapping
from typing import Any, override

import probatio
from yarl import URL

from custom_components.docent.events.broker import async_broker_configured
from homeassistant.config_entries import (
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentry,
    ConfigSubentryFlow,
    SubentryFlowResult,
)
from homeassistant.const import CONF_PASSWORD, CONF_URL, CONF_USERNAME, CONF_VERIFY_SSL
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.selector import (
    TextSelector,
    TextSelectorConfig,
    TextSelectorType,
)

from .const import CONF_RELAY, CONF_TOPIC_PREFIX, DOMAIN, SUBENTRY_SERVER
from .frigate.api import FrigateAuthError, FrigateError
from .frigate.server import async_create_session, connect

LOGIN_SCHEMA = probatio.Schema(
    {
        probatio.Optional(CONF_USERNAME): TextSelector(),
        probatio.Optional(CONF_PASSWORD): TextSelector(
            TextSelectorConfig(type=TextSelectorType.PASSWORD)
        ),
    }
)
SERVER_SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_URL): TextSelector(
            TextSelectorConfig(type=TextSelectorType.URL)
        ),
        **LOGIN_SCHEMA.schema,
        probatio.Required(CONF_VERIFY_SSL, default=True): bool,
        probatio.Optional(CONF_RELAY): TextSelector(),
    }
)

type Server = ConfigEntry | ConfigSubentry


def _servers(entry: ConfigEntry) -> list[Server]:
    return [entry, *entry.subentries.values()]


def _url(typed: str) -> URL:
    try:
        return URL(typed.strip())
    except ValueError:
        return URL()


async def _async_try(
    hass: HomeAssistant, data: dict[str, Any], others: list[Server]
) -> dict[str, str]:
    """Return the form's errors. Without any, `data` has gained the topic prefix."""
    if typed := data.pop(CONF_RELAY, "").strip():
        if (relay := _url(typed)).scheme not in ("rtsp", "rtsps") or not relay.host:
            return {CONF_RELAY: "invalid_relay"}
        data[CONF_RELAY] = str(relay)
    url = _url(data[CONF_URL])
    if url.scheme not in ("http", "https") or not url.host or url.user:
        return {CONF_URL: "invalid_url"}
    data[CONF_URL] = str(url.with_query(None).with_fragment(None))
    session = async_create_session(hass, data, auto_cleanup=False)
    try:
        setup = await connect(session, data).async_setup()
    except FrigateAuthError:
        return {"base": "invalid_auth"}
    except FrigateError:
        return {"base": "cannot_connect"}
    finally:
        session.detach()
    if setup.too_old:
        return {"base": "too_old"}
    if any(other.data[CONF_TOPIC_PREFIX] == setup.topic_prefix for other in others):
        return {"base": "same_prefix"}
    data[CONF_TOPIC_PREFIX] = setup.topic_prefix
    return {}


def _title(data: Mapping[str, Any]) -> str:
    return f"Frigate ({data[CONF_TOPIC_PREFIX]})"


def _form(
    flow: VisionConfigFlow | ServerFlow, known: Mapping[str, Any] | None
) -> probatio.Schema:
    shown = {key: value for key, value in (known or {}).items() if key != CONF_PASSWORD}
    return flow.add_suggested_values_to_schema(SERVER_SCHEMA, shown)


class VisionConfigFlow(ConfigFlow, domain=DOMAIN):
    """Connect the first Frigate."""

    VERSION = 1

    _prefix: str

    @classmethod
    @callback
    @override
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        """Offer further servers."""
        return {SUBENTRY_SERVER: ServerFlow}

    @override
    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the server."""
        if not async_broker_configured(self.hass):
            return self.async_abort(reason="no_broker")
        errors = {}
        if user_input and not (errors := await _async_try(self.hass, user_input, [])):
            return self.async_create_entry(title=_title(user_input), data=user_input)
        return self.async_show_form(
            step_id="user", data_schema=_form(self, user_input), errors=errors
        )

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the server again."""
        entry, errors = self._get_reconfigure_entry(), {}
        if user_input:
            errors = await _async_try(self.hass, user_input, _servers(entry)[1:])
            if not errors:
                return self.async_update_and_abort(entry, data=user_input)
        return self.async_show_form(
            step_id="reconfigure",
            data_schema=_form(self, user_input or entry.data),
            errors=errors,
        )

    async def async_step_reauth(self, data: Mapping[str, Any]) -> ConfigFlowResult:
        """Note which server refused its login."""
        self._prefix = data[CONF_TOPIC_PREFIX]
        return await self.async_step_reauth_confirm()

    async def async_step_reauth_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for that server's login."""
        entry, errors = self._get_reauth_entry(), {}
        servers = {server.data[CONF_TOPIC_PREFIX]: server for server in _servers(entry)}
        if (server := servers.pop(self._prefix, None)) is None:
            return self.async_abort(reason="reauth_successful")
        if user_input:
            data = {**server.data, **user_input}
            if not (errors := await _async_try(self.hass, data, [*servers.values()])):
                entries = self.hass.config_entries
                if isinstance(server, ConfigSubentry):
                    entries.async_update_subentry(entry, server, data=data)
                else:
                    entries.async_update_entry(entry, data=data)
                return self.async_abort(reason="reauth_successful")
        return self.async_show_form(
            step_id="reauth_confirm",
            data_schema=LOGIN_SCHEMA,
            errors=errors,
            description_placeholders={"url": server.data[CONF_URL]},
        )


class ServerFlow(ConfigSubentryFlow):
    """Connect one more Frigate."""

    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Ask for the server."""
        errors = {}
        if user_input:
            errors = await _async_try(
                self.hass, user_input, _servers(self._get_entry())
            )
            if not errors:
                return self.async_create_entry(
                    title=_title(user_input), data=user_input
                )
        return self.async_show_form(
            step_id="user", data_schema=_form(self, user_input), errors=errors
        )

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Ask for the server again."""
        entry, server, errors = self._get_entry(), self._get_reconfigure_subentry(), {}
        if user_input:
            others = [other for other in _servers(entry) if other is not server]
            if not (errors := await _async_try(self.hass, user_input, others)):
                return self.async_update_and_abort(entry, server, data=user_input)
        return self.async_show_form(
            step_id="reconfigure",
            data_schema=_form(self, user_input or server.data),
            errors=errors,
        )
