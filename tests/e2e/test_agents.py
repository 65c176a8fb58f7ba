"""Core's own Anthropic integration serves a tablet and a chat room, and no more."""

import json

from docent_toolkit.demo.flows import ENTRY_FLOWS, Flows
from tests.docent_agents.fixtures import KEY, model
from tests.waiting import eventually

from .demo import run_demo

__all__ = ["model"]

LAMP = "input_boolean.lamp"
TURN_ON = {"name": "intent__HassTurnOn", "input": {"name": "Lamp"}}


async def hand_over_to_core(home):
    """Give core's agent a lamp, and the venue and the bots to core's agent."""
    flows = Flows(home, None)
    await flows.run(ENTRY_FLOWS, {"handler": "anthropic"}, {"api_key": KEY})
    (agent,) = await home.entities("anthropic", "conversation")
    agent_id = agent["entity_id"]
    await home.command("input_boolean/create", name="Lamp")
    await home.command(
        "homeassistant/expose_entity",
        assistants=["conversation"],
        entity_ids=[LAMP],
        should_expose=True,
    )
    answers = {"agent_id": agent_id, "agent": agent_id, "look_ahead": False}
    # With no admin, a bot's flow ends in a claim code.
    answers["admins"] = ["1"]
    for domain in ("docent_venue", "docent_chat"):
        for entry in await home.command("config_entries/get", domain=domain):
            start = {"handler": domain, "entry_id": entry["entry_id"]}
            await flows.run(ENTRY_FLOWS, start, answers)

    async def loaded():
        entries = await home.command("config_entries/get")
        return all(e["state"] == "loaded" for e in entries if "docent" in e["domain"])

    await eventually(loaded)
    return agent_id


async def test_cores_agent_without_its_house_controls(model, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    model.catalogue.models.append("claude-haiku-5-5")
    async with run_demo(tmp_path, "--idle") as demo:
        agent_id = await hand_over_to_core(demo.home)

        async def shown(path, words):
            sent = json.dumps(await demo.stage("GET", path))
            return words in sent and sent

        model.script([{"text": "<think>Hm.</think>Ring 010-2345-6789, from core."}])
        said = {"room": "1002", "user": "2", "text": "docent turn on the lamp"}
        await demo.stage("POST", "/chat/kakao", said)
        assert "2345-6789" not in await eventually(
            lambda: shown("/chat/kakao", "from core.")
        )

        model.script([{"tools": [TURN_ON]}, {"text": "I could not."}])
        await demo.stage("POST", "/chat/kakao", said | {"text": "docent do it anyway"})
        await eventually(lambda: shown("/chat/kakao", "I could not."))

        options = {"name": "show_options", "input": {"options": ["From core", "Else"]}}
        model.script([{"tools": [TURN_ON, options]}, {"text": "Welcome."}])
        await demo.stage("POST", "/visits", {"tablet": "tablet-01", "person": "guest"})
        await demo.stage("PUT", "/people/guest", {"x": 5, "y": 4, "speed": 3})
        await eventually(lambda: shown("/tablets/tablet-01", "From core"), 60)

        offered = {tool for prompt in model.prompts for tool in prompt.tools}
        assert "show_options" in offered
        assert not [tool for tool in offered if "__" in tool]
        assert not [prompt for prompt in model.prompts if "Lamp" in prompt.system]
        assert await demo.home.state(LAMP) == "off"
        assert await demo.stage("GET", "/model") == []

        # The same agent and the same call do work from Assist.
        model.script([{"tools": [TURN_ON]}])
        await demo.home.request(
            "POST", "/api/conversation/process", {"text": "On", "agent_id": agent_id}
        )
        assert await demo.home.state(LAMP) == "on"
