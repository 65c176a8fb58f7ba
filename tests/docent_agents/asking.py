"""Questions and tools for the agents' tests."""

import probatio
import pytest

from custom_components.docent.ask import AskError, Question, async_ask
from homeassistant.helpers import llm

from .fixtures import DOMAIN


class Tool(llm.Tool):
    """A tool that remembers its calls."""

    integration = "docent"
    description = "A tool."

    def __init__(self, name, schema=None, *, read_only=False):
        self.name = name
        self.parameters = probatio.Schema(schema or {})
        self.annotations = llm.ToolAnnotations(read_only=read_only)
        self.ran = []

    async def async_call(self, hass, tool_input, llm_context):
        self.ran.append(tool_input.tool_args)
        return llm.ToolResult({"from": self.name})


def walk_tool():
    speed = probatio.All(probatio.Coerce(float), probatio.Range(0, 1))
    return Tool("walk", {probatio.Required("speed"): speed})


def calls(*pairs, **more):
    """Return a scripted reply that makes these (name, input) calls."""
    return {"tools": [{"name": name, "input": given} for name, given in pairs], **more}


async def ask(hass, agent_id, text="Hi", instructions="Be brief.", **more):
    question = Question(agent_id=agent_id, instructions=instructions, text=text, **more)
    return await async_ask(hass, question)


async def failure(hass, agent_id, **more):
    """Return the error of a question that has to fail."""
    with pytest.raises(AskError) as caught:
        await ask(hass, agent_id, **more)
    return caught.value


def account(hass):
    (entry,) = hass.config_entries.async_entries(DOMAIN)
    return entry


async def set_limits(hass, **limits):
    flows = hass.config_entries.options
    step = await flows.async_init(account(hass).entry_id)
    await flows.async_configure(step["flow_id"], limits)
    await hass.async_block_till_done()
