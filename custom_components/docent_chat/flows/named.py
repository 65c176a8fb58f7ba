"""A bot's named subentries: engines and phrase rules."""

from typing import Any, override

import probatio

from homeassistant.config_entries import SOURCE_RECONFIGURE, SubentryFlowResult
from homeassistant.const import CONF_NAME
from homeassistant.helpers.selector import (
    BooleanSelector,
    SelectSelector,
    SelectSelectorConfig,
    TextSelector,
    TextSelectorConfig,
)

from ..commands.engine import engine_key
from ..const import (
    CONF_ADMINS_ONLY,
    CONF_AGENT,
    CONF_NEEDS_CALL,
    CONF_PHRASES,
    CONF_POSITION,
    DEFAULT_ENGINE,
)
from ..rules import Position
from ..text import tidy
from .bot import AGENT
from .subentry import RecordedFlow

MAX_NAME = 40


class _NamedFlow(RecordedFlow):
    """Add or change a subentry whose title is a name that nothing else has."""

    fields: dict[Any, Any]
    reserved: tuple[str, ...] = ()

    def check(self, data: dict[str, Any]) -> dict[str, str]:
        """Tidy the other fields, and return their errors."""
        return {}

    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Add one."""
        return await self._async_step("user", user_input)

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Change one."""
        return await self._async_step("reconfigure", user_input)

    async def _async_step(
        self, step: str, user_input: dict[str, Any] | None
    ) -> SubentryFlowResult:
        entry, errors = self._get_entry(), {}
        changing = self.source == SOURCE_RECONFIGURE
        present = self._get_reconfigure_subentry() if changing else None
        if user_input is not None:
            data = dict(user_input)
            name = tidy(data.pop(CONF_NAME))
            others = entry.get_subentries_of_type(self._subentry_type)
            taken = [*self.reserved, *(s.title for s in others if s is not present)]
            errors = self.check(data)
            if not 0 < len(name) <= MAX_NAME or engine_key(name) in map(
                engine_key, taken
            ):
                errors[CONF_NAME] = "invalid_name"
            if not errors:
                return await self.async_finish(name, data)
        elif present:
            user_input = {CONF_NAME: present.title, **present.data}
        schema = probatio.Schema(
            {probatio.Required(CONF_NAME): TextSelector()} | self.fields
        )
        return self.async_show_form(
            step_id=step,
            data_schema=self.add_suggested_values_to_schema(schema, user_input),
            errors=errors,
        )


class EngineFlow(_NamedFlow):
    """Another agent that can answer."""

    fields = {probatio.Required(CONF_AGENT): AGENT}
    # The rest would spell the ambient commands.
    reserved = (DEFAULT_ENGINE, "시작", "종료", "상태", "엔진")


class RuleFlow(_NamedFlow):
    """Phrases that fire an event."""

    fields = {
        probatio.Required(CONF_PHRASES): TextSelector(
            TextSelectorConfig(multiple=True)
        ),
        probatio.Required(CONF_POSITION, default=Position.WHOLE.value): SelectSelector(
            SelectSelectorConfig(
                options=[position.value for position in Position],
                translation_key=CONF_POSITION,
            )
        ),
        probatio.Required(CONF_NEEDS_CALL, default=True): BooleanSelector(),
        probatio.Required(CONF_ADMINS_ONLY, default=False): BooleanSelector(),
    }

    @override
    def check(self, data: dict[str, Any]) -> dict[str, str]:
        data[CONF_PHRASES] = list(filter(None, map(tidy, data[CONF_PHRASES])))
        return {} if data[CONF_PHRASES] else {CONF_PHRASES: "no_phrases"}
