"""Home Assistant with simulated robots, and a floor whose people the test places."""

from contextlib import AsyncExitStack

import pytest

from .fixtures import Floor, Home, rig  # noqa: F401


@pytest.fixture
def floor(hass):
    return Floor(hass)


@pytest.fixture
async def home(hass, site, floor, loopback):
    async with AsyncExitStack() as stack:
        yield Home(hass, site, stack)
