"""The robots' part of the console: their checks, closing time, and the event tail."""

from collections.abc import Iterator
import math

from lru import LRU

from custom_components.docent.console.checks import Check, Duties, Topic, async_duties
from custom_components.docent.contracts.fleet import Command, Priority, Status
from custom_components.docent.dashboard import async_add_module
from custom_components.docent.events.tail import Level, Value, async_note
from custom_components.docent.site.views import async_site_checks
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from . import registry
from .capabilities import WALK_HOME, Capability
from .const import DOMAIN
from .drivers import Stance
from .fleet import ANSWERED, ASKED, CHANGED
from .gate.gate import Answer
from .gate.robot import RECHARGE, Connection, Robot
from .registry.advice import advise
from .runtime import DEPOT

REMEMBERED_COMMANDS = 100

_LEVELS = {
    Status.ACCEPTED: Level.INFO,
    Status.DONE: Level.GOOD,
    Status.CANCELLED: Level.INFO,
}


async def async_setup_console(hass: HomeAssistant) -> None:
    """Join the console."""
    async_site_checks(hass).readers[registry.FILE] = registry.load_registry
    async_site_checks(hass).advisers[registry.FILE] = advise
    async_duties(hass).append(Duties(check=_checks, put_away=_async_dock))
    narrator = _Narrator(hass)
    async_dispatcher_connect(hass, ASKED, narrator.asked)
    async_dispatcher_connect(hass, ANSWERED, narrator.answered)
    async_dispatcher_connect(hass, CHANGED, narrator.changed)
    await async_add_module(hass, DOMAIN, "robots.js")


def _robots(hass: HomeAssistant) -> list[Robot]:
    fleet = hass.data[DEPOT].fleet
    return [robot for _, robot in sorted(fleet.gate.robots.items())] if fleet else []


def _latch(hass: HomeAssistant, robot: Robot) -> str | None:
    fleet = hass.data[DEPOT].fleet
    trip = fleet.gate.interlock.trips.get(robot.id) if fleet else None
    return trip.source if trip else None


def _first(**problems: object) -> str | None:
    return next((code for code, holds in problems.items() if holds), None)


def _checks(hass: HomeAssistant) -> Iterator[Check]:
    for robot in _robots(hass):
        name, offline = robot.spec.name, robot.connection is Connection.OFFLINE
        unfit = _first(
            offline=offline,
            latched=_latch(hass, robot),
            fault=robot.faults,
            out_of_service=not robot.in_service,
        )
        yield Check(Topic.ROBOTS, name, unfit)
        adrift = _first(not_anchored=robot.pose is None, pose_uncertain=robot.lost)
        doubt = f"±{robot.uncertainty:.2f} m" if robot.pose else None
        yield Check(Topic.CALIBRATION, name, adrift, doubt)
        if offline or not robot.telemetry or robot.telemetry.battery is None:
            yield Check(Topic.BATTERIES, name, "battery_unknown")
        else:
            charge = robot.telemetry.battery
            low = _first(low_battery=charge < robot.spec.low_battery + RECHARGE)
            yield Check(Topic.BATTERIES, name, low, f"{charge:.0f}%")
        if Capability.DOCK in robot.capabilities:
            job = robot.queue.running
            away = _first(
                docking=job and job.capability == Capability.DOCK,
                not_docked=robot.stance is not Stance.DOCKED,
            )
            yield Check(Topic.DOCKING, name, away)


async def _async_dock(hass: HomeAssistant) -> None:
    """Drop each robot's work and send it to its dock, through the gate."""
    if fleet := hass.data[DEPOT].fleet:
        for robot in _robots(hass):
            fleet.command(Command(robot.id, Capability.STOP, {}, Priority.OPERATOR))
            if (
                Capability.DOCK in robot.capabilities
                and robot.stance is not Stance.DOCKED
            ):
                fleet.command(Command(robot.id, Capability.DOCK, {}, Priority.OPERATOR))
        await fleet.async_settle()


def _metres(value: object) -> float | None:
    if isinstance(value, float | int) and -math.inf < value < math.inf:
        return round(min(max(value, -1e6), 1e6), 1)
    return None


class _Narrator:
    """Notes who asked a robot for what, what came of it, and what was in its way."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._asked: LRU[str, dict[str, Value]] = LRU(REMEMBERED_COMMANDS)
        self._seen: dict[tuple[str, str], str | None] = {}

    @callback
    def asked(self, command: Command) -> None:
        by_model = command.priority is Priority.MODEL
        self._asked[command.id] = {
            "by": ("visit" if command.session_id else "model") if by_model else "staff",
            "x": _metres(command.params.get("x")),
            "y": _metres(command.params.get("y")),
        }

    @callback
    def answered(self, answer: Answer) -> None:
        ack, names = answer.ack, {r.id: r.spec.name for r in _robots(self._hass)}
        unasked = {"by": "staff" if answer.capability == WALK_HOME else "itself"}
        async_note(
            self._hass,
            f"command_{ack.status}",
            _LEVELS.get(ack.status, Level.WARNING),
            None,
            robot=names.get(answer.robot_id, "?"),
            capability=answer.capability,
            reason=ack.reason,
            **self._asked.get(ack.command_id, unasked),
        )

    @callback
    def changed(self) -> None:
        hass = self._hass
        for robot in _robots(hass):
            job, offline = robot.queue.running, robot.connection is Connection.OFFLINE
            # A robot that has not been heard from yet is only starting.
            lost = "offline" if offline and robot.telemetry else None
            for event, ended, level, reason in (
                ("latched", "reset", Level.ALARM, _latch(hass, robot)),
                ("offline", "online", Level.ALARM, lost),
                ("fault", "mended", Level.ALARM, next(iter(robot.faults), None)),
                ("held_up", None, Level.WARNING, job.waiting if job else None),
            ):
                if reason != self._seen.get((robot.id, event)):
                    self._seen[robot.id, event] = reason
                    name = robot.spec.name
                    if reason:
                        async_note(hass, event, level, robot=name, reason=reason)
                    elif ended:
                        async_note(hass, ended, Level.GOOD, robot=name)
