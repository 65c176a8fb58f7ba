"""A venue on the example site, with stand-ins for the robots and the cameras."""

import asyncio
from dataclasses import replace
import shutil

import probatio
import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry
import shapely

from custom_components.docent.contracts.fleet import FLEET, Ack, RobotView, Status
from custom_components.docent.contracts.people import PEOPLE, Binding, Crowd, Person
from custom_components.docent.events.bus import async_get_bus
from custom_components.docent_venue import diagnostics
from docent_toolkit import SUITE
from docent_toolkit.rehearsal.tablet import SimulatedTablet, async_enrol
from homeassistant.setup import async_setup_component
from homeassistant.util.yaml import load_yaml
from tests.waiting import eventually

DOMAIN = "docent_venue"
TABLETS = ("tablet-01", "tablet-02", "tablet-03")
CAFE_OPTIONS = ["A warm latte", "Citron tea", "Surprise me"]
PARK_OPTIONS = ["Walk with me", "Coach my pace", "Sit for a while"]


def options(*labels):
    return {"name": "show_options", "input": {"options": list(labels)}}


def message(text, **more):
    return {"name": "show_message", "input": {"text": text, **more}}


def command(robot_id="spot-01", capability="goto", **params):
    arguments = {"robot_id": robot_id, "capability": capability, **params}
    return {"name": "robot_command", "input": arguments}


def reply(*calls, **more):
    return {"tools": list(calls), **more}


class StandInFleet:
    """Two robots that accept everything and never move."""

    def __init__(self):
        able = frozenset({"goto", "look_at", "follow", "sound"})
        everywhere = frozenset({"cafe", "park", "vehicle", "home"})
        self.views = {
            "spot-01": RobotView("spot-01", "Spot", able, everywhere, True, 18, 6),
            "robot-02": RobotView(
                "robot-02", "Helper", able | {"lock"}, frozenset({"home"}), True, 18, 14
            ),
        }
        self.commands, self.stops = [], []
        self.refusal = None

    @property
    def done(self):
        return [(c.robot_id, c.capability, c.session_id) for c in self.commands]

    def set(self, robot_id, **changes):
        self.views[robot_id] = replace(self.views[robot_id], **changes)

    def serving(self, robot_id):
        return self.views[robot_id].session_id

    def robots(self):
        return list(self.views.values())

    def model_schema(self):
        return probatio.Schema(
            {
                probatio.Required("robot_id"): probatio.In(list(self.views)),
                probatio.Required("capability"): probatio.In(
                    ["goto", "look_at", "follow"]
                ),
                probatio.Optional("x"): probatio.Coerce(float),
                probatio.Optional("y"): probatio.Coerce(float),
            }
        )

    def command(self, command):
        if self.refusal:
            return Ack(command.id, Status.REJECTED, self.refusal)
        self.commands.append(command)
        return Ack(command.id, Status.ACCEPTED)

    def attach(self, robot_id, session_id):
        if free := self.views[robot_id].ready and self.serving(robot_id) in (
            None,
            session_id,
        ):
            self.set(robot_id, session_id=session_id)
        return free

    def release(self, session_id, robot_id=None):
        for name in self.views:
            if self.serving(name) == session_id and robot_id in (None, name):
                self.set(name, session_id=None)

    def estop(self, source):
        self.stops.append(source)


class StandInPeople:
    """Binds every visit at once, and sees people where a test puts them."""

    def __init__(self):
        self.bindings, self.seen = {}, {}

    def walk(self, session_id, x, y, vx=0.0, vy=0.0):
        self.seen[session_id] = Person("p", x, y, 0.5, vx, vy, session_id=session_id)

    def crowd(self):
        return Crowd(0, tuple(self.seen.values()), shapely.box(-9, -9, 29, 29))

    def track(self, session_id, person_id=None):
        self.bindings[session_id] = Binding.BOUND if person_id is None else Binding.LOST

    def binding(self, session_id):
        return self.bindings.get(session_id, Binding.UNTRACKED)


class Hall:
    """A running venue, as its admin, its tablets and the cameras reach it."""

    def __init__(self, hass, client, entry):
        self.hass, self.client, self.entry = hass, client, entry
        self.url = str(client.make_url("")).rstrip("/")
        self.published, self.tasks = [], []
        async_get_bus(hass).async_subscribe("#", self.published.append)

    async def action(self, name, answer=False, context=None, **data):
        return await self.hass.services.async_call(
            DOMAIN, name, data, blocking=True, return_response=answer, context=context
        )

    async def configure(self, **changes):
        step = await self.hass.config_entries.flow.async_init(
            DOMAIN, context={"source": "reconfigure", "entry_id": self.entry.entry_id}
        )
        data = {k: v for k, v in (self.entry.data | changes).items() if v is not None}
        step = await self.hass.config_entries.flow.async_configure(
            step["flow_id"], data
        )
        await self.hass.async_block_till_done()
        return step

    async def add_tablet(self, tablet_id, **more):
        flows = self.hass.config_entries.subentries
        step = await flows.async_init(
            (self.entry.entry_id, "tablet"), context={"source": "user"}
        )
        step = await flows.async_configure(
            step["flow_id"], {"tablet_id": tablet_id, **more}
        )
        await self.hass.async_block_till_done()
        return step

    async def key(self, tablet_id="tablet-01"):
        invitation = await self.action("enrol_tablet", True, tablet_id=tablet_id)
        return await async_enrol(self.client.session, self.url, invitation["code"])

    async def tablet(self, tablet_id="tablet-01"):
        tablet = SimulatedTablet(
            self.client.session, self.url, await self.key(tablet_id)
        )
        self.tasks.append(asyncio.create_task(tablet.async_run()))
        await tablet.async_until(lambda: tablet.screen)
        return tablet

    async def visit(self, tablet_id="tablet-01", zone=None, **choices):
        """Return a tablet with a visit, whose id is `tablet.session`."""
        tablet = await self.tablet(tablet_id)
        tablet.session = await tablet.async_start(**choices)
        if zone:
            self.enter(tablet, zone)
        return tablet

    def publish(self, topic, **data):
        async_get_bus(self.hass).async_publish("test", topic, data)

    def enter(self, tablet, zone):
        self.publish("vision/zone/enter", session_id=tablet.session, zone_id=zone)

    def leave(self, tablet, zone):
        self.publish("vision/zone/exit", session_id=tablet.session, zone_id=zone)

    def state(self, entity_id):
        return self.hass.states.get(entity_id).state

    def topic(self, name):
        """Return what the venue published on a topic."""
        own = [e for e in self.published if e.source == "/services/venue"]
        return [event.data for event in own if event.topic == name]

    async def rules_only(self):
        await self.hass.services.async_call(
            "switch", "turn_on", {"entity_id": "switch.venue_rules_only"}, blocking=True
        )

    async def open_decisions(self):
        report = await diagnostics.async_get_config_entry_diagnostics(
            self.hass, self.entry
        )
        return report["open_decisions"]

    async def settled(self):
        """Wait until nothing is being decided."""

        async def quiet():
            return not await self.open_decisions()

        await eventually(quiet, pause=0.01)


async def shows(tablet, labels):
    await tablet.async_until(lambda: list(tablet.options) == list(labels))


def texts(tablet):
    return [sent["text"] for sent in tablet.sent if sent["text"]]


async def reads(tablet, text):
    await tablet.async_until(lambda: any(text in said for said in texts(tablet)))


@pytest.fixture
def fleet(hass):
    FLEET.async_provide(hass, provided := StandInFleet())
    return provided


@pytest.fixture
def people(hass):
    PEOPLE.async_provide(hass, provided := StandInPeople())
    return provided


@pytest.fixture
async def hall(hass, site, agent_id, hass_client_no_auth, request):
    """Open the venue with the shipped automations, and any in `AUTOMATIONS`."""
    shutil.copytree(SUITE / "blueprints", site.parent / "blueprints")
    tablets = [
        {
            "subentry_type": "tablet",
            "title": name,
            "unique_id": name,
            "data": {"tablet_id": name, "vip": False},
        }
        for name in getattr(request.module, "TABLETS", TABLETS[:1])
    ]
    entry = MockConfigEntry(
        domain=DOMAIN,
        title="Venue",
        data={"agent_id": agent_id},
        subentries_data=tablets,
    )
    entry.add_to_hass(hass)
    await hass.config_entries.async_setup(entry.entry_id)
    automations = load_yaml(SUITE / "automations" / "venue.yaml")
    automations += getattr(request.module, "AUTOMATIONS", [])
    assert await async_setup_component(hass, "automation", {"automation": automations})
    hall = Hall(hass, await hass_client_no_auth(), entry)
    yield hall
    for task in hall.tasks:
        task.cancel()
    await asyncio.gather(*hall.tasks, return_exceptions=True)
    await hass.services.async_call(
        "automation", "turn_off", {"entity_id": "all"}, blocking=True
    )
    if hass.config_entries.async_get_entry(hall.entry.entry_id):
        await hass.config_entries.async_unload(hall.entry.entry_id)
