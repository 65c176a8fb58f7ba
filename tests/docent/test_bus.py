"""The bus, with and without a broker."""

import json

import pytest
from pytest_homeassistant_custom_component.common import async_fire_mqtt_message

from custom_components.docent.events.bus import async_get_bus


def envelope(**changes):
    event = {"specversion": "1.0", "id": "1", "source": "/outside", "data": {"n": 1}}
    return json.dumps(event | changes)


@pytest.fixture
def expected_lingering_timers():
    """Core's mocked MQTT client leaves its housekeeping timer behind."""
    return True


@pytest.fixture
async def heard(hass):
    events = []
    async_get_bus(hass).async_subscribe("robot/+/command", events.append)
    return events


async def test_members_hear_each_other_without_a_broker(hass, heard):
    bus = async_get_bus(hass)
    bus.async_subscribe("robot/#", lambda event: 1 / 0)
    later = []
    stop = bus.async_subscribe("robot/+/command", later.append)
    first = bus.async_publish("test", "robot/a/command", {})
    stop()
    second = bus.async_publish("test", "robot/b/command", {})
    bus.async_publish("test", "robot/a/state", {})
    assert (heard, later) == ([first, second], [first])


async def test_an_event_is_mirrored_and_its_echo_dropped(hass, mqtt_mock, heard):
    event = async_get_bus(hass).async_publish("test", "robot/a/command", {"n": 1}, "s")
    await hass.async_block_till_done()
    topic, payload, qos, retain = mqtt_mock.async_publish.call_args.args
    assert (topic, qos, retain) == ("robot/a/command", 1, False)
    sent = json.loads(payload)
    assert sent.pop("time").endswith("Z")
    assert sent == {
        "specversion": "1.0",
        "type": "robot.a.command",
        "source": "/services/test",
        "id": event.id,
        "subject": "s",
        "data": {"n": 1},
    }
    async_fire_mqtt_message(hass, topic, payload)
    assert heard == [event]


async def test_retained_and_redelivered_messages_do_nothing(hass, mqtt_mock, heard):
    async_fire_mqtt_message(hass, "robot/a/command", envelope(id="old"), retain=True)
    async_fire_mqtt_message(hass, "robot/a/command", envelope())
    async_fire_mqtt_message(hass, "robot/a/command", envelope())
    assert [(e.id, e.data, e.remote) for e in heard] == [("1", {"n": 1}, True)]


@pytest.mark.parametrize(
    "payload",
    [
        b"\xff",
        "secret",
        "[]",
        "[" * 5000,
        envelope(specversion="0.3"),
        envelope(id=5),
        envelope(data="secret"),
        envelope(data={"secret": "x" * 70_000}),
    ],
    ids=range(8),
)
async def test_bad_messages_are_logged_without_their_words(
    hass, mqtt_mock, heard, caplog, payload
):
    caplog.clear()
    async_fire_mqtt_message(hass, "robot/a/command", payload)
    assert heard == []
    (warning,) = [r.getMessage() for r in caplog.records if r.levelname == "WARNING"]
    assert "robot/a/command" in warning
    assert "secret" not in warning
