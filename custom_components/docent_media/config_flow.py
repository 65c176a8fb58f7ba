"""Config flow: which entities serve the skills."""

from collections.abc import Mapping
from typing import Any, override

from cryptography import x509
import probatio
from yarl import URL

from custom_components.docent.contracts.video import VIDEO_MAKER
from homeassistant.components import stt
from homeassistant.config_entries import ConfigFlow, ConfigFlowResult
from homeassistant.const import CONF_LANGUAGE
from homeassistant.core import HomeAssistant
from homeassistant.data_entry_flow import section
from homeassistant.helpers import selector

from .const import (
    CONF_CERTIFICATE,
    CONF_IMAGE_TASK,
    CONF_PROXY,
    CONF_ROOM_JOBS,
    CONF_STT,
    CONF_USER_JOBS,
    CONF_VIDEO_AGENT,
    CONF_YOUTUBE,
    DEFAULT_ROOM_JOBS,
    DEFAULT_USER_JOBS,
    DOMAIN,
)
from .voice.transcription import metadata

_COUNT = probatio.All(
    selector.NumberSelector(
        {"min": 1, "max": 1000, "mode": selector.NumberSelectorMode.BOX}
    ),
    probatio.Coerce(int),
)
_DRAWS = "ai_task.AITaskEntityFeature.GENERATE_IMAGE"
_NETWORK = {
    probatio.Optional(CONF_PROXY): selector.TextSelector(),
    probatio.Optional(CONF_CERTIFICATE): selector.TextSelector({"multiline": True}),
}
SCHEMA = probatio.Schema(
    {
        probatio.Optional(CONF_IMAGE_TASK): selector.EntitySelector(
            {"filter": {"domain": "ai_task", "supported_features": [_DRAWS]}}
        ),
        probatio.Optional(CONF_VIDEO_AGENT): selector.EntitySelector(
            {"filter": {"domain": "conversation", "integration": "docent_agents"}}
        ),
        probatio.Optional(CONF_STT): selector.EntitySelector({"domain": "stt"}),
        probatio.Optional(CONF_LANGUAGE): selector.LanguageSelector({}),
        probatio.Required(CONF_USER_JOBS, default=DEFAULT_USER_JOBS): _COUNT,
        probatio.Required(CONF_ROOM_JOBS, default=DEFAULT_ROOM_JOBS): _COUNT,
        probatio.Optional(CONF_YOUTUBE): section(
            probatio.Schema(_NETWORK), {"collapsed": True}
        ),
    }
)


def _errors(hass: HomeAssistant, answers: Mapping[str, Any]) -> dict[str, str]:
    errors, network = {}, answers.get(CONF_YOUTUBE, {})
    if agent_id := answers.get(CONF_VIDEO_AGENT):
        maker = VIDEO_MAKER.async_get(hass)
        if maker is None or not maker.can_make(agent_id):
            errors[CONF_VIDEO_AGENT] = "no_video_model"
    if entity_id := answers.get(CONF_STT):
        entity = stt.async_get_speech_to_text_entity(hass, entity_id)
        languages = (
            [answers[CONF_LANGUAGE]] if CONF_LANGUAGE in answers else ["ko", "en"]
        )
        if entity is None or not any(metadata(entity, each) for each in languages):
            errors[CONF_STT] = "cannot_listen"
    try:
        if proxy := network.get(CONF_PROXY):
            URL(proxy).origin()
    except ValueError:
        errors["base"] = "invalid_proxy"
    try:
        if certificate := network.get(CONF_CERTIFICATE):
            x509.load_pem_x509_certificates(certificate.encode())
    except ValueError:
        errors["base"] = "invalid_certificate"
    return errors


class MediaConfigFlow(ConfigFlow, domain=DOMAIN):
    """One form, in which everything is optional."""

    VERSION = 1

    @override
    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Add the skills."""
        return self._step("user", user_input, {})

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Change the settings."""
        return self._step("reconfigure", user_input, self._get_reconfigure_entry().data)

    def _step(
        self, step_id: str, answers: dict[str, Any] | None, current: Mapping[str, Any]
    ) -> ConfigFlowResult:
        if answers and (network := answers.get(CONF_YOUTUBE)):
            answers[CONF_YOUTUBE] = {key: text.strip() for key, text in network.items()}
        errors = _errors(self.hass, answers or {})
        if answers is None or errors:
            schema = self.add_suggested_values_to_schema(SCHEMA, answers or current)
            return self.async_show_form(
                step_id=step_id, data_schema=schema, errors=errors
            )
        if step_id == "user":
            return self.async_create_entry(title="Docent Media", data=answers)
        return self.async_update_and_abort(self._get_reconfigure_entry(), data=answers)
