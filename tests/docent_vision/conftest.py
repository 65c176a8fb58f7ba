"""Home Assistant with vision, a simulated Frigate's API and core's MQTT mock."""

import asyncio
import json
import time

import pytest
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    async_fire_mqtt_message,
)

from custom_components.docent_vision.calibration import load_site
from docent_toolkit.rehearsal import async_serve
from docent_toolkit.rehearsal.frigate.api import FrigateApi
from docent_toolkit.rehearsal.frigate.cameras import Cameras
from tests.waiting import eventually

from .fixtures import venue  # noqa: F401


class Frigate:
    """The simulator, whose messages reach Home Assistant without a broker."""

    def __init__(self, hass, site, prefix="frigate"):
        self.hass = hass
        self.cameras = Cameras(site, prefix=prefix)
        self.api = FrigateApi(self.cameras)
        self.people = {}
        self.url = None

    @property
    def data(self):
        prefix = self.cameras.prefix
        return {"url": self.url, "verify_ssl": True, "topic_prefix": prefix}

    def send(self, *messages):
        for topic, payload in messages:
            async_fire_mqtt_message(self.hass, topic, json.dumps(payload))

    async def run(self, mqtt):
        asked = 0
        while True:
            self.send(*self.cameras.frame(time.time(), dict(self.people)))
            topics = [call.args[0] for call in mqtt.async_publish.call_args_list]
            if (count := topics.count(f"{self.cameras.prefix}/onConnect")) > asked:
                asked = count
                self.send(self.cameras.activity())
            await asyncio.sleep(0.1)


@pytest.fixture
def expected_lingering_timers():
    """Core's MQTT mock leaves its own timer."""
    return True


@pytest.fixture
async def frigate(hass, site, loopback, mqtt_mock):
    simulated = Frigate(hass, load_site(site))
    async with async_serve(simulated.api.app) as simulated.url:
        running = asyncio.create_task(simulated.run(mqtt_mock))
        yield simulated
        running.cancel()
        for entry in hass.config_entries.async_loaded_entries("docent_vision"):
            await hass.config_entries.async_unload(entry.entry_id)


@pytest.fixture
async def entry(hass, frigate):
    made = MockConfigEntry(domain="docent_vision", data=frigate.data)
    made.add_to_hass(hass)
    assert await hass.config_entries.async_setup(made.entry_id)
    return made


@pytest.fixture
def becomes(hass):
    async def wait(entity_id, state):
        await eventually(lambda: hass.states.is_state(entity_id, state))

    return wait
