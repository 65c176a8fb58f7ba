"""Robots for tests: on real sockets in Home Assistant, or on a turned clock."""

import time

import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.docent.contracts.fleet import FLEET
from custom_components.docent.contracts.people import PEOPLE, Crowd, Person
from custom_components.docent.events.bus import async_get_bus
from custom_components.docent_robots.const import DOMAIN
from custom_components.docent_robots.registry import load_registry
from docent_toolkit.rehearsal.robots.chassis import Chassis
from docent_toolkit.rehearsal.robots.makes import simulate
from docent_toolkit.rehearsal.robots.rig import EVERYWHERE, Rig
from tests.waiting import eventually

SPOT, ROS = "spot-01", "robot-02"


def outcome(status, reason):
    return f"{status}/{reason}" if reason else str(status)


def edit(site, file, old, new):
    """Change a site file as its owner would."""
    text = (site / file).read_text()
    assert old in text
    (site / file).write_text(text.replace(old, new, 1))


def keep_out(site, corners):
    with (site / "zones.yaml").open("a") as file:
        file.write(f"\nkeep_out:\n  wall: {corners}\n")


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
        simulator = simulate(chassis, "secret")
        await self.stack.enter_async_context(simulator.async_serve())
        self.stack.push_async_callback(self.unload)
        return simulator

    async def connect(self, simulator, **changes):
        spec = simulator.chassis.spec
        data = {"robot_id": spec.id, "model": spec.model.value, **simulator.settings}
        entry = self.entries[spec.id] = MockConfigEntry(
            domain=DOMAIN, data=data | changes, unique_id=spec.id
        )
        entry.add_to_hass(self.hass)
        assert await self.hass.config_entries.async_setup(entry.entry_id)

    async def start(self, robot_id):
        """Return the simulator of a robot that is connected and anchored."""
        simulator = await self.simulate(robot_id)
        await self.connect(simulator)
        await self.anchor(robot_id)
        return simulator

    async def anchor(self, robot_id):
        await self.shows(robot_id, "sensor.faults", "not_anchored")
        await self.act("anchor", robot_id=robot_id)

    async def listening(self, robot_id):
        """Wait until an e-stop would get through."""
        runtime = self.entries[robot_id].runtime_data
        await eventually(lambda: runtime.robot.around.hold is None)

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
        return outcome(ack["status"], ack.get("reason"))


class Bench(Rig):
    """A rig that remembers every answer and every true pose."""

    def __init__(self, site):
        super().__init__(load_registry(site))
        self.answers = []
        self.trail = []

    def place(self, name, x, y, radius=0.5):
        self.people[name] = Person(name, x, y, radius, session_id=name)

    def body(self, robot_id=SPOT):
        return self.drivers[robot_id].chassis.body()

    def distance(self, x, y, robot_id=SPOT):
        return self.drivers[robot_id].chassis.true.distance((x, y))

    def wait(self, seconds, until=lambda: False):
        for _ in range(round(seconds * 10)):
            self.answers += self.step()
            self.trail.append({key: self.body(key) for key in self.drivers})
            if until():
                return

    def outcome(self, ack):
        """Return how a command stands, as `status` or `status/reason`."""
        self.answers += self.gate.answers
        self.gate.answers.clear()
        last = [a.ack for a in self.answers if a.ack.command_id == ack.command_id][-1]
        return outcome(last.status, last.reason)

    def finish(self, ack, limit=200):
        self.wait(limit, lambda: self.outcome(ack) != "accepted")
        return self.outcome(ack)

    def run(self, *command, **params):
        return self.finish(self.command(*command, **params))

    def stays_put(self, seconds=5):
        before = self.drivers[SPOT].chassis.true
        self.wait(seconds)
        return self.drivers[SPOT].chassis.true == pytest.approx(before, abs=0.01)

    def set_off(self, robot_id=SPOT, x=2, y=6, **params):
        """Return the answer to a goto that has the robot up to speed."""
        ack = self.command(robot_id, "goto", x=x, y=y, **params)
        self.wait(10, lambda: self.body(robot_id).speed > 0.55)
        assert self.body(robot_id).speed > 0.55
        return ack


@pytest.fixture
def rig(site):
    return Bench(site)
