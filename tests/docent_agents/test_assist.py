"""The agents as ordinary Assist agents, and the history that they send."""

from itertools import pairwise

from hypothesis import given, settings, strategies as st
import pytest

from custom_components.docent.ask import Exchange
from custom_components.docent_agents.history import to_messages
from custom_components.docent_agents.messages import UserMessage
from docent_toolkit.rehearsal.model.server import DIALECTS
from homeassistant.components import conversation
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.helpers import chat_session, llm
from homeassistant.setup import async_setup_component

from .asking import ask, calls, walk_tool
from .fixtures import add_agent


async def say(hass, agent_id, text):
    result = await conversation.async_converse(
        hass, text, "kitchen", Context(), agent_id=agent_id
    )
    return result.response.speech["plain"]["speech"]


@pytest.mark.parametrize("provider", DIALECTS)
async def test_a_conversation_that_controls_the_house(hass, model, provider):
    setup = {"input_boolean": {"lamp": {"name": "Lamp"}}}
    assert await async_setup_component(hass, "input_boolean", setup)
    async_expose_entity(hass, "conversation", "input_boolean.lamp", True)
    agent_id = await add_agent(hass, model, provider, llm_hass_api=["assist"])
    turn_on = ("intent__HassTurnOn", {"name": "Lamp", "area": "", "floor": None})
    model.script([calls(turn_on, thinking="The lamp."), {"text": "It is on."}])
    assert await say(hass, agent_id, "Light, please") == "It is on."
    assert hass.states.get("input_boolean.lamp").state == "on"

    model.script([calls(("intent__HassTurnOff", {"name": "Lamp"}), broken=True)])
    assert "connection" in await say(hass, agent_id, "Off again")
    model.script([{"text": "Yes, it is off."}])
    assert await say(hass, agent_id, "Did that work?") == "Yes, it is off."
    *_, before, _ = model.requests
    assert str(model.requests[-1]).count("TurnOff") > str(before).count("TurnOff")
    assert len({prompt.system for prompt in model.prompts}) == 1


async def test_any_api_gets_validated_arguments_and_a_stream(hass, model):
    walk = walk_tool()

    class Api(llm.API):
        async def async_get_api_instance(self, llm_context):
            return llm.APIInstance(self, "", llm_context, [walk])

    llm.async_register_api(hass, Api(hass=hass, id="walks", name="Walks"))
    agent_id = await add_agent(hass, model, llm_hass_api=["walks"])
    model.script(
        [calls(("walk", {"speed": 99})), {"text": "Too fast for me."}], rate=1e9
    )
    deltas = []
    with (
        chat_session.async_get_chat_session(hass, "kitchen", context=None) as session,
        conversation.async_get_chat_log(
            hass, session, chat_log_delta_listener=lambda _, d: deltas.append(d)
        ),
    ):
        await say(hass, agent_id, "Run")
    assert walk.ran == []
    assert "at most 1" in model.prompts[-1].results[0]
    roles = [delta["role"] for delta in deltas if "role" in delta]
    assert roles == ["assistant", "tool_result", "assistant"]
    words = [delta["content"] for delta in deltas if "content" in delta]
    assert words == ["Too ", "fast", " for", " me."]


async def test_history_is_trimmed_by_whole_turns(hass, agent_id, model):
    def sent():
        return [item["content"][0]["text"] for item in model.requests[-1]["messages"]]

    history = [Exchange(f"q{n}", f"a{n}") for n in range(45)]
    await ask(hass, agent_id, history=history)
    assert (sent()[:2], sent()[-2:]) == (["q10", "a10"], ["a44", "Hi"])
    await ask(hass, agent_id, history=[*history, Exchange("More", "Yes")])
    assert sent()[0] == "q10"
    await ask(hass, agent_id, "long " * 30_000, history=history)
    assert len(sent()) == 1


WORDS = st.sampled_from(["", " ", "words"])
IDS = st.sampled_from(["a", "b", "not/valid"])
CALL = st.builds(llm.ToolInput, st.just("walk"), st.just({}), IDS, st.booleans())
CONTENT = st.one_of(
    st.builds(conversation.UserContent, WORDS),
    st.builds(
        conversation.AssistantContent,
        st.just("other"),
        st.none() | WORDS,
        tool_calls=st.lists(CALL, max_size=2),
    ),
    st.builds(
        conversation.ToolResultContent,
        *(st.just("other"), IDS, st.just("walk"), st.just(llm.ToolResult({}))),
    ),
)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(CONTENT, max_size=12))
def test_any_log_becomes_valid_messages(content):
    messages = to_messages([*content, conversation.UserContent("latest")])
    assert isinstance(messages[0], UserMessage)
    assert messages[-1].text.endswith("latest")
    ids = []
    for earlier, message in pairwise(messages):
        if isinstance(earlier, UserMessage):
            assert earlier.text.strip()
            assert not isinstance(message, UserMessage)
        else:
            assert earlier.text or earlier.outcomes
            assert isinstance(message, UserMessage) != bool(earlier.outcomes)
            ids += [outcome.call.id for outcome in earlier.outcomes]
    assert len(set(ids)) == len(ids)
    assert all(map(str.isalnum, ids))


async def test_the_built_in_script_repeats_only_what_was_said(hass, agent_id, model):
    assert "“Hello there”" in await say(hass, agent_id, "Hello there")
    assert "Current time" in model.prompts[-1].text


async def test_thinking_in_the_text_is_not_spoken(hass, model):
    agent_id = await add_agent(hass, model, "compatible")
    model.script([{"text": "<think>What to say?</think>\nHello."}], rate=1e9)
    spoken = []
    with (
        chat_session.async_get_chat_session(
            hass, "kitchen", context=Context()
        ) as session,
        conversation.async_get_chat_log(
            hass,
            session,
            chat_log_delta_listener=lambda _, d: spoken.append(d.get("content", "")),
        ),
    ):
        assert await say(hass, agent_id, "Hi") == "Hello."
    assert "".join(spoken) == "Hello."

    model.script([{"text": "<think>Never finished", "stop": "length"}])
    assert "token limit" in await say(hass, agent_id, "Hi")
