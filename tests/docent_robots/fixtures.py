"""Robots for tests: on real sockets in Home Assistant, or on a turned clock."""

import time

import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry
import shapely

from custom_components.docent.contracts.fleet import FLEET
from custom_components.docent.contracts.people import PEOPLE, Crowd, Person
from custom_components.docent.events.bus import async_get_bus
from custom_components.docent_robots.const import DOMAIN
from custom_components.docent_robots.registry import load_registry
from docent_toolkit.rehearsal.robots.chassis import Chassis
from docent_toolkit.rehearsal.robots.spot.server import SpotSimulator
from tests.waiting import eventually

SPOT, ROS = "spot-01", "robot-02"
EVERYWHERE = shapely.box(-10, -10, 30, 30)


class Floor:
    """Stands in for vision."""

    def __init__(self, hass):
        self.people = {}
        self.in_view = EVERYWHERE
        PEOPLE.async_provide(hass, self)

    def place(self, name, x, y):
        self.people[name] = Person(name, x, y, 0.5, session_id=name)

    def crowd(self):
        return Crowd(time.time(), tuple(self.people.values()), self.in_view)


class Home:
    """Starts simulators, and talks to the integration as its users do."""

    def __init__(self, hass, site, stack):
        self.hass, self.site, self.stack = hass, site, stack
        self.entries = {}
        self.acks = []
        async_get_bus(hass).async_subscribe(
            "robot/+/ack", lambda event: self.acks.append(event.data)
        )

    async def simulate(self, robot_id):
        chassis = Chassis(load_registry(self.site).robots[robot_id])
        simulator = SpotSimulator(chassis, "secret")
        await self.stack.enter_async_context(simulator.async_serve())
        self.stack.push_async_callback(self.unload)
        return simulator

    async def connect(self, simulator):
        spec = simulator.chassis.spec
        data = {"robot_id": spec.id, "model": spec.model.value, **simulator.settings}
        entry = self.entries[spec.id] = MockConfigEntry(
            domain=DOMAIN, data=data, unique_id=spec.id
        )
        entry.add_to_hass(self.hass)
        assert await self.hass.config_entries.async_setup(entry.entry_id)

    async def start(self, robot_id):
        """Return the simulator of a robot that is connected and anchored."""
        simulator = await self.simulate(robot_id)
        await self.connect(simulator)
        await self.shows(robot_id, "sensor.faults", "not_anchored")
        await self.act("anchor", robot_id=robot_id)
        return simulator

    async def unload(self):
        for entry in self.hass.config_entries.async_loaded_entries(DOMAIN):
            await self.hass.config_entries.async_unload(entry.entry_id)

    def view(self, robot_id):
        return next(r for r in FLEET.async_get(self.hass).robots() if r.id == robot_id)

    def entity_id(self, robot_id, name):
        return name.replace(".", f".{robot_id.replace('-', '_')}_")

    async def shows(self, robot_id, name, state):
        entity_id = self.entity_id(robot_id, name)
        await eventually(lambda: self.hass.states.is_state(entity_id, state))
        return self.hass.states.get(entity_id)

    async def act(self, action, context=None, **data):
        return await self.hass.services.async_call(
            DOMAIN, action, data, True, context, return_response=action == "command"
        )

    async def press(self, robot_id, name, context=None):
        data = {"entity_id": self.entity_id(robot_id, f"button.{name}")}
        await self.hass.services.async_call("button", "press", data, True, context)

    async def command(self, robot_id, capability, **params):
        return await self.act(
            "command", robot_id=robot_id, capability=capability, **params
        )

    async def ending(self, answer, timeout=60):
        """Return the final acknowledgement of an accepted command."""

        def final():
            own = [a for a in self.acks if a["command_id"] == answer["command_id"]]
            return next((ack for ack in own if ack["status"] != "accepted"), None)

        return await eventually(final, timeout)

    async def run(self, robot_id, capability, **params):
        """Return how a command ended, as `status` or `status/reason`."""
        ack = await self.ending(await self.command(robot_id, capability, **params))
        return "/".join(filter(None, [ack["status"], ack.get("reason")]))


@pytest.fixture
def rig(site):
    return None
