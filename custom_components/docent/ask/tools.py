"""A caller's tools, behind the checks that core does not make."""

from dataclasses import dataclass, field, replace
from typing import override

import probatio

from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import llm

from .question import Call


@dataclass(kw_only=True)
class GuardedTools(llm.APIInstance):
    """Validate and cap tool calls, and record which ran."""

    remaining: int
    calls: list[Call] = field(default_factory=list)

    @override
    async def async_call_tool(self, tool_input: llm.ToolInput) -> llm.ToolResult:
        """Run one call. Core's own method would copy the arguments into a trace."""
        try:
            result = await self._async_run(tool_input)
        except (HomeAssistantError, probatio.Invalid) as err:
            result = llm.ToolResult({"error": str(err)}, error=True)
        self.calls.append(
            Call(tool_input.tool_name, tool_input.tool_args, ok=not result.error)
        )
        return result

    async def _async_run(self, tool_input: llm.ToolInput) -> llm.ToolResult:
        if self.remaining <= 0:
            raise probatio.Invalid("no more calls are allowed in this turn")
        self.remaining -= 1
        tool = next((t for t in self.tools if t.name == tool_input.tool_name), None)
        if tool is None:
            raise probatio.Invalid("no such tool")
        checked = replace(tool_input, tool_args=tool.parameters(tool_input.tool_args))
        result = await tool.async_call(self.api.hass, checked, self.llm_context)
        return result if isinstance(result, llm.ToolResult) else llm.ToolResult(result)


class CallerAPI(llm.API):
    """The API that a turn's tools belong to. It is never registered."""

    @override
    async def async_get_api_instance(
        self, llm_context: llm.LLMContext
    ) -> llm.APIInstance:
        """Return an instance without tools; a turn builds its own."""
        return llm.APIInstance(self, "", llm_context, [])
