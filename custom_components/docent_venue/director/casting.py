"""Which robot serves whom. A robot serves one visit, and the others wait in turn."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
import math
from typing import NamedTuple

from custom_components.docent.contracts.fleet import Fleet, RobotView
from custom_components.docent.site.values import Point

from ..visit import Escort
from .refusal import RefusalError

MAX_COMMANDS = 8
TURN_SECONDS = 120
"""How long a visitor keeps a robot in one zone while another waits for it."""


class Place(NamedTuple):
    """One visit in one zone."""

    session_id: str
    zone: str


@dataclass(slots=True)
class _Turn:
    robot_id: str
    since: float
    commands: deque[str] = field(default_factory=lambda: deque(maxlen=MAX_COMMANDS))
    gave_up: bool = False


class Casting:
    """Give each place at most one robot."""

    def __init__(
        self, fleet: Callable[[], Fleet | None], clock: Callable[[], float]
    ) -> None:
        self._fleet = fleet
        self._clock = clock
        self._turns: dict[Place, _Turn] = {}
        self._queue: list[Place] = []

    def serving(self, place: Place) -> RobotView | None:
        """Return the robot that a place has, if it takes work."""
        if (turn := self._turns.get(place)) is None:
            return None
        return next(
            (r for r in self._robots() if r.id == turn.robot_id and r.ready), None
        )

    def foresee(
        self, place: Place, near: Point | None, leaving: Place | None = None
    ) -> RobotView | None:
        """Return the robot that a place has or would get, and change nothing."""
        if place in self._turns:
            return self.serving(place)
        given_up = self._turns[leaving].robot_id if leaving in self._turns else None
        ahead = self._queue[
            : self._queue.index(place) if place in self._queue else None
        ]
        wanted = {other.zone for other in ahead if other != leaving}

        def rank(robot: RobotView) -> tuple[int, float]:
            # A robot that keeps to few zones goes first, to leave the roamers free.
            if near is None or robot.x is None or robot.y is None:
                return len(robot.zones), math.inf
            return len(robot.zones), math.dist(near, (robot.x, robot.y))

        free = [
            robot
            for robot in _able(self._robots(), place)
            if robot.session_id is None or robot.id == given_up
            if not robot.zones & wanted
        ]
        return min(free, key=rank, default=None)

    def cast(self, place: Place, near: Point | None = None) -> RobotView | None:
        """Return a place's robot. If all that could come are busy, queue it."""
        if (robot := self.foresee(place, near)) and self._attach(place, robot.id):
            return robot
        waits = place not in self._turns and _able(self._robots(), place)
        if waits and place not in self._queue:
            self._queue.append(place)
        return None

    def claim(self, place: Place, robot_id: str) -> RobotView:
        """Give a place the robot that a model named, or refuse."""
        robot = next((r for r in self._robots() if r.id == robot_id), None)
        if robot is None:
            raise RefusalError("unknown_robot")
        if place.zone and place.zone not in robot.zones:
            raise RefusalError("robot_elsewhere")
        if (turn := self._turns.get(place)) and turn.robot_id == robot_id:
            return robot
        if robot.session_id or any(other.zone in robot.zones for other in self._queue):
            raise RefusalError("robot_busy")
        self.release(place)
        if not self._attach(place, robot_id):
            raise RefusalError("robot_busy")
        return robot

    def commanded(self, place: Place, command_id: str) -> None:
        """Note a command that a place's robot took on."""
        turn = self._turns[place]
        turn.commands.append(command_id)
        turn.gave_up = False

    def failed(self, command_id: str) -> None:
        """Note that a command came to nothing, so that its visitor is told."""
        for turn in self._turns.values():
            turn.gave_up |= command_id in turn.commands

    def release(self, place: Place) -> None:
        """Free a place's robot, or its spot in the queue."""
        if place in self._queue:
            self._queue.remove(place)
        if (turn := self._turns.pop(place, None)) and (fleet := self._fleet()):
            fleet.release(place.session_id, turn.robot_id)

    def release_visit(self, session_id: str) -> None:
        """Free all that a visit holds."""
        for place in [*self._turns, *self._queue]:
            if place.session_id == session_id:
                self.release(place)
        if fleet := self._fleet():
            fleet.release(session_id)

    def review(self) -> list[Place]:
        """Pass robots on, and return the waiting places that got one."""
        if not self._turns and not self._queue:
            return []
        robots = {robot.id: robot for robot in self._robots()}
        # Nobody waits for a robot that is stopped: its reset must not set it off.
        self._queue = [p for p in self._queue if _able(list(robots.values()), p)]
        served = self._serve()
        for place, turn in list(self._turns.items()):
            robot = robots.get(turn.robot_id)
            if place in served:
                continue
            if robot is None or robot.session_id != place.session_id:
                self._replace(place)
            elif (
                robot.ready
                and self._clock() - turn.since >= TURN_SECONDS
                and any(other.zone in robot.zones for other in self._queue)
            ):
                self.release(place)
                served += self._serve()
        return served

    def escorts(self) -> dict[Place, Escort]:
        """Return what to tell each place that has a robot or waits for one."""
        found = dict.fromkeys(self._queue, Escort("queued"))
        robots = {robot.id: robot for robot in self._robots()} if self._turns else {}
        for place, turn in self._turns.items():
            if robot := robots.get(turn.robot_id):
                found[place] = _escort(robot, turn)
        return found

    def _replace(self, place: Place) -> None:
        """Follow the fleet, which took a robot back and may have sent another."""
        gone = self._turns.pop(place).robot_id
        cast = {turn.robot_id for turn in self._turns.values()} | {gone}
        others = [
            robot for robot in _able(self._robots(), place) if robot.id not in cast
        ]
        if relief := [r for r in others if r.session_id == place.session_id]:
            self._attach(place, relief[0].id)
        elif any(robot.id != gone for robot in _able(self._robots(), place)):
            self._queue.append(place)

    def _serve(self) -> list[Place]:
        return [place for place in list(self._queue) if self.cast(place)]

    def _attach(self, place: Place, robot_id: str) -> bool:
        if (fleet := self._fleet()) is None or not fleet.attach(
            robot_id, place.session_id
        ):
            return False
        self._turns.setdefault(place, _Turn(robot_id, self._clock()))
        if place in self._queue:
            self._queue.remove(place)
        return True

    def _robots(self) -> Sequence[RobotView]:
        return fleet.robots() if (fleet := self._fleet()) else ()


def public_name(robot: RobotView) -> str | None:
    """Return what to call a robot before visitors, to whom an id means nothing."""
    return None if robot.name == robot.id else robot.name


def _able(robots: Sequence[RobotView], place: Place) -> list[RobotView]:
    return [robot for robot in robots if robot.ready and place.zone in robot.zones]


def _escort(robot: RobotView, turn: _Turn) -> Escort:
    if not robot.ready:
        return Escort("stopped", public_name(robot))
    if robot.waiting:
        return Escort("waiting", public_name(robot), robot.waiting)
    if robot.action:
        return Escort("acting", public_name(robot), robot.action)
    return Escort("gave_up" if turn.gave_up else "here", public_name(robot))
