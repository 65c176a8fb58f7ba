"""The tools through core's MCP server, with the real client."""

from contextlib import asynccontextmanager
import json

import httpx2
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
import pytest

from homeassistant.setup import async_setup_component

from .fixtures import DOMAIN, reads, shows


@pytest.fixture
async def mcp_server(hass):
    assert await async_setup_component(hass, "mcp_server", {})
    step = await hass.config_entries.flow.async_init(
        "mcp_server", context={"source": "user"}
    )
    await hass.config_entries.flow.async_configure(step["flow_id"], {})


@asynccontextmanager
async def connect(hall, token):
    async with (
        httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {token}"}, trust_env=False
        ) as http,
        streamable_http_client(
            f"{hall.url}/api/mcp/{DOMAIN}", http_client=http
        ) as streams,
        ClientSession(*streams) as session,
    ):
        await session.initialize()
        yield session


async def test_an_admin_drives_a_visit(
    mcp_server, hall, fleet, people, hass_access_token
):
    tablet = await hall.visit()
    async with connect(hall, hass_access_token) as session:
        tools = {tool.name: tool for tool in (await session.list_tools()).tools}
        assert tools.keys() == {
            "venue_state",
            "show_options",
            "show_message",
            "context_update",
            "robot_command",
        }
        state = json.loads((await session.call_tool("venue_state")).content[0].text)
        mine = {"session_id": state["visits"][0]["session_id"]}
        goto = {"robot_id": "spot-01", "capability": "goto"}
        calls = [
            ("show_message", mine | {"text": "From afar"}, False),
            ("show_options", mine | {"options": ["Wave"]}, False),
            ("context_update", mine | {"mood": "calm"}, False),
            ("robot_command", mine | goto, False),
            ("robot_command", goto, True),
            ("robot_command", {"robot_id": "robot-02", "capability": "lock"}, True),
            ("show_options", mine | {"options": ["x"] * 99}, True),
            ("show_message", {"session_id": "other", "text": "Hi"}, True),
        ]
        for name, arguments, fails in calls:
            assert (await session.call_tool(name, arguments)).is_error == fails, name
    await reads(tablet, "From afar")
    await shows(tablet, ["Wave"])
    assert hall.state("sensor.tablet_01_mood") == "calm"
    assert fleet.done == [("spot-01", "goto", tablet.session)]


async def test_nobody_else_does(mcp_server, hall, hass_read_only_access_token):
    response = await hall.client.post(
        f"/api/mcp/{DOMAIN}",
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"},
        headers={
            "Authorization": f"Bearer {hass_read_only_access_token}",
            "Accept": "application/json",
        },
    )
    assert response.status in (401, 403)
