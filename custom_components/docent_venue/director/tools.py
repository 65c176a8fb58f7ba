"""The tools that a model is given. None of them names a visitor or a tablet."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, override

import probatio

from custom_components.docent.contracts.fleet import FLEET
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import llm
from homeassistant.util.json import JsonObjectType

from ..const import DOMAIN
from ..playbooks.journey import Journey
from ..traits import TRAIT_FIELDS
from ..words import MAX_LABEL, MAX_MESSAGE, MAX_OPTIONS
from .refusal import RefusalError

SHOW_OPTIONS = "show_options"
SHOW_MESSAGE = "show_message"
ROBOT_COMMAND = "robot_command"
CONTEXT_UPDATE = "context_update"

DESCRIPTIONS = {
    SHOW_OPTIONS: "Replace the options that the visitor can tap.",
    SHOW_MESSAGE: "Say something on the visitor's tablet, with a picture if one fits.",
    ROBOT_COMMAND: (
        "Ask a robot to act. Without x and y, goto, look_at and follow aim at the "
        "visitor. A safety gate may refuse, slow or delay it."
    ),
    CONTEXT_UPDATE: "Remember a mood or a preference that the visitor has stated.",
}

MESSAGE = probatio.All(str, probatio.Length(min=1, max=MAX_MESSAGE))
LABELS = probatio.All(
    [probatio.All(str, probatio.Length(min=1, max=MAX_LABEL))],
    probatio.Length(min=1, max=MAX_OPTIONS),
)
_OPTIONS = probatio.Schema({probatio.Required("options"): LABELS})
_CONTEXT = probatio.Schema(TRAIT_FIELDS)

type Perform = Callable[[str, Mapping[str, Any]], JsonObjectType]


class VenueTool(llm.Tool):
    """Hands a call to whoever the tool was made for."""

    integration = DOMAIN
    annotations = llm.ToolAnnotations(destructive=False, open_world=False)

    def __init__(self, name: str, schema: probatio.Schema, perform: Perform) -> None:
        self.name = name
        self.description = DESCRIPTIONS.get(name)
        self.parameters = schema
        self._perform = perform
        if name == ROBOT_COMMAND:
            self.annotations = llm.ToolAnnotations()

    @override
    async def async_call(
        self,
        hass: HomeAssistant,
        tool_input: llm.ToolInput,
        llm_context: llm.LLMContext,
    ) -> llm.ToolResult:
        """Carry out the call, or say why not."""
        try:
            return llm.ToolResult(self._perform(self.name, tool_input.tool_args))
        except RefusalError as err:
            return llm.ToolResult({"refused": err.reason}, error=True)


@lru_cache(maxsize=2)
def _message_schema(pictures: tuple[str, ...]) -> probatio.Schema:
    fields: dict[Any, Any] = {probatio.Required("text"): MESSAGE}
    if pictures:
        fields[probatio.Optional("media")] = probatio.In(pictures)
    return probatio.Schema(fields)


@callback
def async_schemas(hass: HomeAssistant, journey: Journey) -> dict[str, probatio.Schema]:
    """Return each tool's arguments. They change only with the site, so they cache."""
    schemas = {
        SHOW_OPTIONS: _OPTIONS,
        SHOW_MESSAGE: _message_schema(tuple(journey.pictures)),
        CONTEXT_UPDATE: _CONTEXT,
    }
    if (fleet := FLEET.async_get(hass)) and fleet.robots():
        schemas[ROBOT_COMMAND] = fleet.model_schema()
    return schemas
