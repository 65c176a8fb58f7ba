"""Core's connection to a real Mosquitto."""

import socket

import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.docent.events.broker import async_broker_connected
from docent_toolkit.demo.broker import Broker
from docent_toolkit.demo.state import State
from docent_toolkit.rehearsal import HOST
from homeassistant.components import mqtt
from homeassistant.setup import async_setup_component
from tests.waiting import eventually


@pytest.fixture
def expected_lingering_timers():
    """Core's MQTT client leaves its own timer."""
    return True


@pytest.fixture
async def entry(hass, loopback, tmp_path):
    broker = Broker(State(tmp_path / "broker"))
    await broker.async_start()
    (tmp_path / "configuration.yaml").touch()
    login = {"username": "homeassistant", "password": broker.passwords["homeassistant"]}
    entry = MockConfigEntry(
        domain=mqtt.DOMAIN,
        data={"broker": HOST, "port": broker.port, "protocol": "5", **login},
        version=mqtt.CONFIG_ENTRY_VERSION,
        minor_version=mqtt.CONFIG_ENTRY_MINOR_VERSION,
    )
    entry.add_to_hass(hass)
    assert await hass.config_entries.async_setup(entry.entry_id)
    yield entry
    await hass.config_entries.async_unload(entry.entry_id)
    await broker.async_stop()


async def sends_at_once(hass):
    await eventually(lambda: async_broker_connected(hass))
    link = hass.data[mqtt.DATA_MQTT].client._mqttc.socket()  # noqa: SLF001
    return bool(link.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))


async def test_nagles_algorithm_is_off_on_every_connection(hass, entry):
    assert not await sends_at_once(hass), "core now does this itself"
    assert await async_setup_component(hass, "docent", {})
    assert await sends_at_once(hass)
    assert await hass.config_entries.async_reload(entry.entry_id)
    assert await sends_at_once(hass)
