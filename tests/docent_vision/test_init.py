"""The integration in Home Assistant."""

import json

import shapely

from custom_components.docent.contracts.people import PEOPLE, Binding
from custom_components.docent.events.bus import async_get_bus
from tests.waiting import eventually


async def test_a_visitor_enters_the_cafe(hass, frigate, entry, becomes, mqtt_mock):
    people = PEOPLE.async_get(hass)
    assert people.crowd().in_view.is_empty
    assert hass.states.is_state("binary_sensor.cafe_occupancy", "unknown")
    await becomes("binary_sensor.cafe_occupancy", "off")
    await eventually(lambda: people.crowd().in_view.covers(shapely.box(0, -4, 20, 16)))

    frigate.people["a"] = 5, -2
    people.track("s1")
    await eventually(lambda: people.binding("s1") is Binding.BOUND)
    frigate.people["a"] = 5, 4
    await becomes("sensor.cafe_head_count", "1")
    await becomes("binary_sensor.cafe_occupancy", "on")

    sent = {c.args[0]: c.args[1] for c in mqtt_mock.async_publish.call_args_list}
    entered = json.loads(sent["vision/zone/enter"])
    assert (entered["type"], entered["subject"]) == ("vision.zone.enter", "session/s1")
    assert entered["data"]["zone_id"] == "cafe"
    assert entered["data"]["confidence"] > 0.99
    assert "vision/position/update" in sent

    async_get_bus(hass).async_publish("venue", "session/end", {"session_id": "s1"})
    assert people.binding("s1") is Binding.UNTRACKED
    await hass.config_entries.async_unload(entry.entry_id)
    assert PEOPLE.async_get(hass) is None
