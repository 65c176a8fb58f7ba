"""The director's tools as an admin-only LLM API, which core's MCP server offers."""

from collections.abc import Mapping
from typing import Any, override

import probatio

from custom_components.docent.contracts.fleet import FLEET
from homeassistant.core import HomeAssistant
from homeassistant.helpers import llm
from homeassistant.util.json import JsonObjectType

from .const import DOMAIN
from .director.refusal import RefusalError
from .director.tools import ROBOT_COMMAND, VenueTool, async_schemas
from .playbooks.journey import LOBBY
from .venue import Venue

PROMPT = (
    "These tools act for visitors of a venue. Call venue_state first, for the ids of "
    "the visits and robots. A robot command is a request that a safety gate may refuse."
)


class _OpenTool(VenueTool):
    """A tool whose arguments nobody has checked, because core's API does not."""

    @override
    async def async_call(
        self,
        hass: HomeAssistant,
        tool_input: llm.ToolInput,
        llm_context: llm.LLMContext,
    ) -> llm.ToolResult:
        checked = llm.ToolInput(self.name, self.parameters(tool_input.tool_args))
        return await super().async_call(hass, checked, llm_context)


class VenueAPI(llm.API):
    """Here each call names its visit."""

    def __init__(self, venue: Venue) -> None:
        super().__init__(
            hass=venue.hass, id=DOMAIN, name="Docent Venue", requires_admin=True
        )
        self._venue = venue

    @override
    async def async_get_api_instance(
        self, llm_context: llm.LLMContext
    ) -> llm.APIInstance:
        """Return the tools."""
        state = _OpenTool("venue_state", probatio.Schema({}), self._state)
        state.description = "List the open visits and the robots."
        state.annotations = llm.ToolAnnotations(
            read_only=True, destructive=False, open_world=False
        )
        tools: list[llm.Tool] = [state]
        for name, schema in async_schemas(self.hass, self._venue.site.value).items():
            marker = probatio.Optional if name == ROBOT_COMMAND else probatio.Required
            named = schema.extend({marker("session_id"): str})
            tools.append(_OpenTool(name, named, self._perform))
        return llm.APIInstance(self, PROMPT, llm_context, tools)

    def _state(self, _tool: str, _arguments: Mapping[str, Any]) -> JsonObjectType:
        fleet = FLEET.async_get(self.hass)
        return {
            "visits": [
                {
                    "session_id": visit.id,
                    "tablet_id": visit.tablet_id,
                    "zone_id": visit.zone or None,
                    "language": visit.language,
                }
                for visit in self._venue.visits
            ],
            "robots": [
                {
                    "robot_id": robot.id,
                    "ready": robot.ready,
                    "zone_id": robot.zone_id,
                    "session_id": robot.session_id,
                }
                for robot in (fleet.robots() if fleet else ())
            ],
        }

    def _perform(self, tool: str, arguments: Mapping[str, Any]) -> JsonObjectType:
        performer, given = self._venue.director.performer, dict(arguments)
        with performer.tally.counting(tool):
            if "session_id" not in given:
                return performer.async_command(None, LOBBY, given)
            if (visit := self._venue.visits.get(given.pop("session_id"))) is None:
                raise RefusalError("unknown_visit")
            return performer.async_call(visit, visit.card, tool, given)
