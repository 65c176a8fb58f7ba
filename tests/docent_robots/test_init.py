"""The integration, through Home Assistant, with a simulated Spot."""

import math

import pytest

from custom_components.docent.contracts.fleet import FLEET, Command, Priority
from tests.waiting import eventually

from .fixtures import SPOT


async def test_it_goes_to_a_visitor_and_looks_at_them(hass, home, floor):
    spot = await home.start(SPOT)
    floor.place("visit", 13, 5)
    fleet = FLEET.async_get(hass)
    assert fleet.attach(SPOT, "visit")
    acks = [
        fleet.command(Command(SPOT, capability, {}, Priority.MODEL, "visit"))
        for capability in ("goto", "look_at")
    ]
    for ack in acks:
        ending = await home.ending({"command_id": ack.command_id})
        assert ending == {"command_id": ack.command_id, "status": "done"}
    body = spot.body()
    assert 3 < math.dist((body.x, body.y), (13, 5)) < 4
    facing = math.atan2(5 - body.y, 13 - body.x)
    assert math.remainder(body.yaw - facing, math.tau) == pytest.approx(0, abs=0.15)
    await home.shows(SPOT, "sensor.attached_session", "visit")


async def test_the_estop_button_stops_and_latches(home):
    spot = await home.start(SPOT)
    answer = await home.command(SPOT, "goto", x=3, y=6)
    await eventually(lambda: spot.body().speed > 0.3)
    await home.press(SPOT, "emergency_stop")
    assert (await home.ending(answer))["reason"] == "latched"
    await eventually(lambda: spot.body().speed == 0)
    await home.shows(SPOT, "binary_sensor.interlock", "on")
    assert await home.run(SPOT, "stand") == "rejected/latched"
    await home.act("reset")
    assert await home.run(SPOT, "stand") == "done"
