"""Connecting Frigate servers."""

import pytest

from custom_components.docent_vision.calibration import load_site
from docent_toolkit.rehearsal import async_serve
from tests.waiting import eventually

from .conftest import Frigate

DOMAIN = "docent_vision"


async def submit(hass, answers, **context):
    flows = hass.config_entries.flow
    form = await flows.async_init(DOMAIN, context={"source": "user", **context})
    return await flows.async_configure(form["flow_id"], answers)


async def test_a_broker_comes_first(hass):
    result = await hass.config_entries.flow.async_init(
        DOMAIN, context={"source": "user"}
    )
    assert result["reason"] == "no_broker"


async def test_a_login_is_used_and_the_prefix_is_read(hass, frigate):
    frigate.api.login = "admin", "secret"
    answers = {"url": f" {frigate.url}/ ", "username": "admin", "password": "secret"}
    assert (await submit(hass, answers))["data"]["topic_prefix"] == "frigate"


@pytest.mark.parametrize(
    ("change", "url", "error"),
    [
        ({"login": ("admin", "secret")}, None, "invalid_auth"),
        ({"down": True}, None, "cannot_connect"),
        ({"config": []}, None, "cannot_connect"),
        ({"version": "0.15.2-abc"}, None, "too_old"),
        ({}, "frigate:5000", "invalid_url"),
    ],
)
async def test_faults_are_named(hass, frigate, change, url, error):
    vars(frigate.api).update(change)
    result = await submit(hass, {"url": url or frigate.url})
    assert list(result["errors"].values()) == [error]


async def test_a_changed_password_asks_again(hass, frigate, entry, becomes):
    frigate.api.login = "admin", "new"
    flows = hass.config_entries.flow
    (flow,) = await eventually(lambda: flows.async_progress_by_handler(DOMAIN))
    answers = {"username": "admin", "password": "new"}
    assert (await flows.async_configure(flow["flow_id"], answers))["type"] == "abort"
    await becomes("sensor.cafe_camera_status", "watching")


async def test_servers_are_added_and_moved(hass, site, frigate, entry):
    subentries = hass.config_entries.subentries
    form = await subentries.async_init(
        (entry.entry_id, "server"), context={"source": "user"}
    )
    same = await subentries.async_configure(form["flow_id"], {"url": frigate.url})
    assert same["errors"] == {"base": "same_prefix"}

    async with async_serve(Frigate(hass, load_site(site), "east").api.app) as url:
        await subentries.async_configure(form["flow_id"], {"url": url})
        await hass.async_block_till_done()
        # Both have every camera, and the site does not say whose is meant.
        await eventually(
            lambda: entry.runtime_data.watch.coverage.states["cafe_cam"].miscalibrated
        )

    async with async_serve(Frigate(hass, load_site(site)).api.app) as url:
        done = await submit(
            hass, {"url": url}, source="reconfigure", entry_id=entry.entry_id
        )
        await hass.async_block_till_done()
    assert (done["reason"], entry.data["url"]) == ("reconfigure_successful", url)
