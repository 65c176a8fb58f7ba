"""A working agent on the rehearsal model, for any member's tests.

from tests.docent_agents.fixtures import agent_id, model  # noqa: F401

async def test_something(hass, agent_id, model):
    model.script([{"tools": [{"name": "wave", "input": {}}]}, {"text": "Hi"}])
    ...
    assert model.prompts[-1].tools == ["wave"]  # raw bodies: model.requests
"""

import pytest

from docent_toolkit.rehearsal import async_serve
from docent_toolkit.rehearsal.model.server import DIALECTS, RehearsalModel
from homeassistant.helpers import entity_registry as er

DOMAIN = "docent_agents"
KEY = "rehearsal-key-0123456789"


@pytest.fixture
async def model(loopback):
    """Run the rehearsal model. Its address is `model.url`."""
    running = RehearsalModel(KEY)
    async with async_serve(running.app) as running.url:
        yield running


@pytest.fixture
async def agent_id(hass, model):
    """Return a conversation entity that the rehearsal model answers for."""
    return await add_agent(hass, model)


async def add_agent(hass, model, provider="claude", name="Scripted", **settings):
    """Add an account and its agent through the flows, and return the agent's id."""
    flows = hass.config_entries.flow
    step = await flows.async_init(DOMAIN, context={"source": "user"})
    step = await flows.async_configure(step["flow_id"], {"provider": provider})
    account = {
        "name": name,
        "api_key": KEY,
        "base_url": model.url + DIALECTS[provider].base,
    }
    step = await flows.async_configure(step["flow_id"], account)
    assert step["type"] == "create_entry", step
    await hass.config_entries.subentries.async_configure(step["next_flow"][1], settings)
    await hass.async_block_till_done()
    model.requests.clear()
    (subentry_id,) = step["result"].subentries
    return er.async_get(hass).async_get_entity_id("conversation", DOMAIN, subentry_id)


async def add_core_agent(hass, model, monkeypatch):
    """Add core's own Anthropic agent, with its house controls on, and return its id."""
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    model.catalogue.models.append("claude-haiku-5-5")
    flows = hass.config_entries.flow
    step = await flows.async_init("anthropic", context={"source": "user"})
    step = await flows.async_configure(step["flow_id"], {"api_key": KEY})
    assert step["type"] == "create_entry", step
    await hass.async_block_till_done()
    entities = er.async_entries_for_config_entry(
        er.async_get(hass), step["result"].entry_id
    )
    return next(e.entity_id for e in entities if e.domain == "conversation")
