"""Adding and changing accounts and agents."""

from aiohttp import web
import pytest

from docent_toolkit.rehearsal import async_serve
from docent_toolkit.rehearsal.model.dialect import SPARE_MODEL
from docent_toolkit.rehearsal.model.server import DIALECTS, RehearsalModel
from homeassistant.config_entries import ConfigEntryState

from .asking import account, ask
from .fixtures import DOMAIN, KEY


async def add_account(hass, provider, **answers):
    flows = hass.config_entries.flow
    step = await flows.async_init(DOMAIN, context={"source": "user"})
    step = await flows.async_configure(step["flow_id"], {"provider": provider})
    return await flows.async_configure(step["flow_id"], answers)


@pytest.mark.parametrize("provider", DIALECTS)
async def test_the_key_and_the_address_are_checked(hass, model, provider):
    async def errors(url, key=KEY):
        return (await add_account(hass, provider, api_key=key, base_url=url))["errors"]

    async def page(request):
        return web.Response(text="<html>Log in</html>", content_type="text/html")

    url = model.url + DIALECTS[provider].base
    assert await errors(url, "wrong") == {"base": "invalid_auth"}
    assert await errors(url, "열쇠") == {"api_key": "invalid_key"}
    assert await errors(f"{model.url}/elsewhere") == {"base": "not_an_api"}
    assert await errors("localhost:8080") == {"base_url": "invalid_url"}
    (portal := web.Application()).router.add_get("/{anything:.*}", page)
    async with async_serve(portal) as address:
        assert (await errors(address))["base"] in ("not_an_api", "provider_error")
    assert await errors(address) == {"base": "cannot_connect"}

    step = await add_account(hass, provider, api_key=f" {KEY}\n", base_url=f" {url}/")
    assert step["data"] == {"provider": provider, "api_key": KEY, "base_url": url}
    step = await add_account(hass, provider, api_key=KEY, base_url=url)
    assert step["reason"] == "already_configured"


async def test_a_server_of_ones_own_needs_no_key(hass, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-for-another-service")
    model.catalogue.key = "none"
    step = await add_account(hass, "compatible", base_url=f"{model.url}/compatible/v1")
    assert step["type"] == "create_entry"


async def test_moving_an_account(hass, agent_id):
    moved = RehearsalModel(KEY)
    async with async_serve(moved.app) as url:
        flows = hass.config_entries.flow
        context = {"source": "reconfigure", "entry_id": account(hass).entry_id}
        step = await flows.async_init(DOMAIN, context=context)
        step = await flows.async_configure(step["flow_id"], {"base_url": url})
        assert step["errors"] == {"api_key": "key_needed"}
        answers = {"base_url": url, "api_key": KEY}
        step = await flows.async_configure(step["flow_id"], answers)
        assert step["reason"] == "reconfigure_successful"
        await hass.async_block_till_done()
        await ask(hass, agent_id)
    assert len(moved.prompts) == 1


async def test_a_key_that_is_refused_at_start(hass, agent_id, model):
    entry, model.catalogue.key = account(hass), "another-key-9876543210"
    await hass.config_entries.async_reload(entry.entry_id)
    await hass.async_block_till_done()
    assert entry.state is ConfigEntryState.SETUP_ERROR
    step = await hass.config_entries.subentries.async_init(
        (entry.entry_id, "agent"), context={"source": "user"}
    )
    assert step["reason"] == "entry_not_loaded"

    flows = hass.config_entries.flow
    (flow,) = flows.async_progress_by_handler(DOMAIN)
    await flows.async_configure(flow["flow_id"], {"api_key": model.catalogue.key})
    await hass.async_block_till_done()
    assert (await ask(hass, agent_id)).text


async def test_changing_an_agent(hass, agent_id, model):
    entry, flows = account(hass), hass.config_entries.subentries
    context = {"source": "reconfigure", "subentry_id": next(iter(entry.subentries))}
    step = await flows.async_init((entry.entry_id, "agent"), context=context)
    settings = {"model": SPARE_MODEL, "effort": "high", "max_tokens": 500}
    await flows.async_configure(step["flow_id"], settings)
    await hass.async_block_till_done()
    await ask(hass, agent_id)
    body = model.requests[-1]
    assert (body["model"], body["max_tokens"]) == (SPARE_MODEL, 500)
    assert body["output_config"] == {"effort": "high"}
