"""Home Assistant with simulated robots, and a floor whose people the test places."""

from contextlib import AsyncExitStack

import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER
from homeassistant.core import Context

from .fixtures import Floor, Home, rig  # noqa: F401

# These tests wait in real time, so idle polls and the simulators' pauses are short.
BRISK = {
    "custom_components.docent_robots.fleet.IDLE_TICK": 0.1,
    "custom_components.docent_robots.drivers.spot.driver.CHORES_EVERY": 0.1,
    "custom_components.docent_robots.drivers.spot.driver.IDLE_POLL": 0.1,
    "docent_toolkit.rehearsal.robots.chassis.ACCELERATION": 4,
    "docent_toolkit.rehearsal.robots.ros2.graph.PROGRESS_TIME": 0.3,
    "docent_toolkit.rehearsal.robots.ros2.graph.ROUTINE_TIME": 0.1,
    "docent_toolkit.rehearsal.robots.spot.commands.POWER_ON_TIME": 0.05,
    "docent_toolkit.rehearsal.robots.spot.machine.POSE_TIME": 0.05,
}


@pytest.fixture
def floor(hass):
    return Floor(hass)


@pytest.fixture
def user(hass):
    """Return the context of a new user with a role."""

    async def make(role):
        await hass.auth.async_create_user("the owner, who is always an admin")
        group = GROUP_ID_ADMIN if role == "admin" else GROUP_ID_USER
        made = await hass.auth.async_create_user(role, group_ids=[group])
        if role == "operator":
            options = {"operators": [made.id]}
            MockConfigEntry(domain="docent", options=options).add_to_hass(hass)
        return Context(user_id=made.id)

    return make


@pytest.fixture
async def home(hass, site, floor, loopback, monkeypatch):
    for name, value in BRISK.items():
        monkeypatch.setattr(name, value)
    async with AsyncExitStack() as stack:
        yield Home(hass, site, stack)
