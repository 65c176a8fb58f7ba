"""The movements that errands are made of. Each only proposes; the permit decides."""

from collections.abc import Callable
import math

from custom_components.docent.site.values import Point

from ..drivers import Order, Stance, Stand, Turn, Undock, Walk
from ..pose import Pose, wrap
from ..reasons import Reason
from .permit import TRACKING
from .planner import Plan
from .queue import Errand, Step
from .robot import Robot

ARRIVED = 0.3
"""Metres. Nav2 stops within 0.25 m of a goal by default."""
FACING = 0.1
ON_COURSE = 0.35
SAME_LEG = 0.2
REPLAN = 0.5
PLANS_A_SECOND = 10
"""For the whole fleet. The permit still looks at every tick."""
STUCK = 8.0
RETRY_AFTER = 2.0
ATTEMPTS = 4
ROLLING = 0.15


class FailedError(Exception):
    """An errand cannot go on."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def carry_out(robot: Robot, order: Order, limit: float = 30) -> Errand[None]:
    """Propose an order until the robot has answered. Pauses do not count as time."""
    while not order.over:
        before = robot.around.now
        yield order
        if robot.granted is order:
            limit -= robot.around.now - before
        if limit < 0:
            raise FailedError(Reason.TIMED_OUT)
    if order.failure:
        raise FailedError(order.failure)


def rest(robot: Robot, seconds: float) -> Errand[None]:
    """Do nothing for a while."""
    until = robot.around.now + seconds
    while robot.around.now < until:
        yield None


def rise(robot: Robot) -> Errand[None]:
    """Get off the dock, or up from the floor."""
    if robot.stance is Stance.DOCKED:
        yield from carry_out(robot, Undock(), 60)
    elif robot.stance is Stance.SITTING:
        yield from carry_out(robot, Stand())


def turn(robot: Robot, yaw: float) -> Errand[None]:
    """Turn on the spot until the robot faces a heading and is still."""
    pose, anchor = robot.located()
    order = Turn(anchor.to_robot(pose._replace(yaw=yaw)).yaw)
    while robot.telemetry and robot.telemetry.speed > ROLLING:
        yield None
    for step in carry_out(robot, order, 20):
        if not robot.moving and abs(wrap(robot.located()[0].yaw - yaw)) < FACING:
            return
        yield step


class Legs:
    """Follow a route in straight legs, turning on the spot between them."""

    def __init__(self, robot: Robot, replan: Callable[[], Plan | Reason]) -> None:
        self._robot = robot
        self._replan = replan
        self._planned = -math.inf
        self.plan: Plan | Reason = Reason.ROUTE_OCCUPIED
        self._order: Walk | Turn | None = None
        self._aim: Point = (math.inf, math.inf)
        self._base, self._stepped = robot.located()[0].point, robot.around.now
        self._tried = 0.0
        self._blocked: list[tuple[Point, float]] = []

    def refresh(self) -> None:
        """Plan again, if it is time to."""
        around = self._robot.around
        pause = max(REPLAN, len(around.robots) / PLANS_A_SECOND)
        if (now := around.now) - self._planned >= pause - 1e-6:
            self._planned, self.plan = now, self._replan()
            self._robot.route = self.plan.route if isinstance(self.plan, Plan) else ()

    @property
    def arrived(self) -> bool:
        """Return whether the robot is still, at the end of the route."""
        robot = self._robot
        return (
            bool(robot.route)
            and not robot.moving
            and robot.located()[0].distance(robot.route[-1]) < ARRIVED
        )

    def step(self) -> Step:
        """Return what to do now."""
        robot = self._robot
        if isinstance(self.plan, Reason):
            return self.plan
        if self._is_blocked():
            return Reason.BLOCKED
        pose, anchor = robot.located()
        aim = self._next_waypoint(pose)
        heading = pose.bearing(aim)
        error = abs(wrap(heading - pose.yaw))
        near = pose.distance(aim) < ARRIVED
        same = math.dist(aim, self._aim) < SAME_LEG and self._leg_holds(pose)
        if isinstance(self._order, Walk) and same and (near or error < ON_COURSE):
            return self._order
        if near and len(robot.route) == 1:
            return None
        target = anchor.to_robot(Pose(*aim, heading))
        if error < (ON_COURSE if isinstance(self._order, Walk) else 2 * FACING):
            self._order = Walk(target)
        elif robot.telemetry and robot.telemetry.speed > ROLLING:
            self._order = None
        elif not isinstance(self._order, Turn) or (
            abs(wrap(self._order.yaw - target.yaw)) > FACING / 2
        ):
            self._order = Turn(target.yaw)
        self._aim = aim
        return self._order

    def _is_blocked(self) -> bool:
        """Wait a moment for something that the cameras do not see, but not for ever."""
        pose, now = self._robot.located()[0], self._robot.around.now
        failure = self._order.failure if self._order else None
        if failure not in (None, Reason.BLOCKED):
            raise FailedError(failure)
        if self._stuck() or failure:
            self._order = None
            self._blocked = [b for b in self._blocked if pose.distance(b[0]) < 1]
            self._blocked.append((pose.point, now))
            if len(self._blocked) >= ATTEMPTS:
                raise FailedError(Reason.BLOCKED)
        return bool(self._blocked) and now - self._blocked[-1][1] < RETRY_AFTER

    def _stuck(self) -> bool:
        """Return whether the robot has long had leave to move, and has got nowhere."""
        robot, before = self._robot, self._stepped
        pose, self._stepped = robot.located()[0], robot.around.now
        self._tried += min(self._stepped - before, REPLAN) if robot.granted else 0
        if (stuck := self._tried > STUCK) or pose.distance(self._base) > ARRIVED:
            self._base, self._tried = pose.point, 0.0
        return stuck

    def _leg_holds(self, pose: Pose) -> bool:
        """Return whether the leg under way is as good as a new one."""
        return (
            self._clear(pose.point, self._aim)
            or math.dist(self._aim, self._robot.route[0]) < 1e-6
        )

    def _next_waypoint(self, pose: Pose) -> Point:
        """Pass the waypoints that are near, where cutting the corner is safe."""
        robot = self._robot
        while len(robot.route) > 1 and (
            (near := pose.distance(robot.route[0])) < 2 * ARRIVED
        ):
            if near > 0.05 and not self._clear(pose.point, robot.route[1]):
                break
            robot.route = robot.route[1:]
        return robot.route[0]

    def _clear(self, here: Point, there: Point) -> bool:
        robot = self._robot
        wanted = robot.spec.radius + robot.uncertainty + TRACKING + 0.02
        return robot.fence.room(here, there) >= min(wanted, robot.fence.room(here))
