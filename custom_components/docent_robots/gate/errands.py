"""What each capability does, as a generator that is resumed at every tick."""

from collections.abc import Callable

import shapely

from custom_components.docent.contracts.fleet import Status
from custom_components.docent.site.values import Point

from ..capabilities import WALK_HOME, Capability
from ..drivers import Dock, Glance, Lean, Perform, Request, Sit, Stance, Stand, Turn
from ..pose import wrap
from ..reasons import Reason
from ..registry.spec import MODELS, Beat
from .fence import path
from .moves import ARRIVED, FACING, FailedError, Legs, carry_out, rest, rise, turn
from .permit import TRACKING, permit
from .planner import FENCE_BERTH, PERSON_BERTH, Plan, open_floor, plan
from .queue import Ending, Errand, Job
from .robot import Connection, Robot
from .separation import pause_distance

STOP_WITHIN = 3.0
PASSING = 1.5
DEFAULT_DURATION = 30.0
RESCUE_TIME = 30.0
RESCUE_RANGE = 2.0


def _aim(robot: Robot, job: Job) -> Point | None:
    """Return the command's place, or else where its visitor is now."""
    if job.place:
        return job.place
    visitor = robot.around.visitor(job.params.session_id)
    return (visitor.x, visitor.y) if visitor else None


def _with_visitor(robot: Robot, job: Job) -> bool:
    """Return whether the robot is as near to its visitor as it may come."""
    if job.place or not (visitor := robot.around.visitor(job.params.session_id)):
        return False
    ring = pause_distance(robot.spec, robot.uncertainty, visitor) + PERSON_BERTH
    return robot.located()[0].distance((visitor.x, visitor.y)) < ring + ARRIVED


def _may_turn(robot: Robot) -> bool:
    return permit(robot, Turn(0)) is not Reason.PERSON_NEAR


def _travel(
    robot: Robot,
    replan: Callable[[], Plan | Reason],
    near_enough: Callable[[], bool] = lambda: False,
) -> Errand[float]:
    """Walk to the end of a plan, and return how far from the goal that is."""
    legs, risen, on_the_way = Legs(robot, replan), False, robot.around.now
    while True:
        if near_enough():
            if not robot.moving:
                return 0.0
            yield None
            continue
        legs.refresh()
        if isinstance(legs.plan, Plan) and legs.arrived:
            # Whoever is in the way of the goal may be only passing.
            if legs.plan.shift < 1 or robot.around.now - on_the_way > PASSING:
                return legs.plan.shift
            yield Reason.ROUTE_OCCUPIED
            continue
        on_the_way = robot.around.now
        if isinstance(legs.plan, Plan) and not risen:
            yield from rise(robot)
            risen = True
            continue
        step = legs.step()
        if step is Reason.ROUTE_OCCUPIED and not _may_turn(robot):
            step = Reason.PERSON_NEAR
        yield step


def _go(robot: Robot, job: Job) -> Errand[float]:
    if robot.lost:
        raise FailedError(Reason.POSE_UNCERTAIN)

    def replan() -> Plan | Reason:
        if robot.around.unseen is None:
            return Reason.NOT_IN_VIEW
        aim = _aim(robot, job)
        return plan(robot, aim, open_floor(robot)) if aim else Reason.VISITOR_LOST

    shift = yield from _travel(robot, replan, lambda: _with_visitor(robot, job))
    robot.route = ()
    if job.params.yaw is not None:
        yield from rise(robot)
        yield from turn(robot, wrap(job.params.yaw))
    elif not job.place and robot.stance is Stance.STANDING:
        yield from _face(robot, job)
    return shift


def _face(robot: Robot, job: Job) -> Errand[None]:
    """Turn towards the aim, for as long as nobody is too near for that."""
    if aim := _aim(robot, job):
        for step in turn(robot, robot.located()[0].bearing(aim)):
            if not _may_turn(robot):
                return
            yield step


def _goto(robot: Robot, job: Job) -> Errand:
    shift = yield from _go(robot, job)
    return Ending(reason=Reason.GOAL_MOVED if job.place and shift > ARRIVED else None)


def _follow(robot: Robot, job: Job) -> Errand:
    until = robot.around.now + (job.params.duration or DEFAULT_DURATION)
    caught_up = False
    while True:
        for step in _go(robot, job):
            if robot.around.now >= until:
                break
            yield step
        else:
            caught_up = True
        if robot.around.now >= until:
            if job.under_way or caught_up:
                return Ending()
            return Ending(Status.FAILED, job.waiting or Reason.TIMED_OUT)
        yield from rest(robot, 0.5)


def _look_at(robot: Robot, job: Job) -> Errand:
    yield from rise(robot)
    while (aim := _aim(robot, job)) is None:
        yield Reason.VISITOR_LOST
    if not (twist := MODELS[robot.spec.model].twist):
        yield from turn(robot, robot.located()[0].bearing(aim))
        return Ending()
    yield from _face(robot, job)
    while robot.moving:
        yield None
    pose, _ = robot.located()
    wanted = wrap(pose.bearing(aim) - pose.yaw)
    yield from carry_out(robot, Glance(yaw=max(-twist, min(twist, wanted)), pitch=-0.2))
    return Ending(reason=Reason.PARTIAL if abs(wanted) > twist + FACING else None)


def _gesture(robot: Robot, job: Job) -> Errand:
    yield from rise(robot)
    ahead = robot.located()[0].yaw
    for beat in (*robot.spec.gestures[str(job.params.name)], Beat(hold=0)):
        if MODELS[robot.spec.model].twist:
            lean = Lean(beat.yaw, beat.pitch, beat.roll, beat.height)
            yield from carry_out(robot, lean)
        else:
            yield from turn(robot, ahead + beat.yaw)
        yield from rest(robot, beat.hold)
    return Ending()


def _sit(robot: Robot, job: Job) -> Errand:
    if robot.stance is Stance.STANDING:
        yield from carry_out(robot, Sit())
    return Ending()


def _stand(robot: Robot, job: Job) -> Errand:
    if robot.stance is Stance.STANDING:
        yield from carry_out(robot, Stand())
    else:
        yield from rise(robot)
    return Ending()


def _dock(robot: Robot, job: Job) -> Errand:
    if robot.stance is not Stance.DOCKED and (dock := robot.spec.dock):
        start = dock.approach
        if not robot.in_dock_lane:
            yield from _travel(
                robot, lambda: plan(robot, start.point, open_floor(robot), exact=True)
            )
        robot.route = ()
        yield from rise(robot)
        yield from turn(robot, start.yaw)
        yield from carry_out(robot, Dock(), 90)
    return Ending()


def _perform(robot: Robot, job: Job) -> Errand:
    """Run a routine once: after a pause there is no telling how far it got."""
    order, begun = Perform(job.capability, job.params.name), False
    while robot.moving:
        yield None
    for step in carry_out(robot, order, 120):
        if begun and robot.granted is not order:
            raise FailedError(Reason.INTERRUPTED)
        yield step
        begun = begun or robot.granted is order
    return Ending()


def _bring(robot: Robot, job: Job) -> Errand:
    yield from _perform(robot, job)
    return (yield from _goto(robot, job))


def _read_qr(robot: Robot, job: Job) -> Errand:
    if job.place or job.params.session_id:
        yield from _go(robot, job)
    return (yield from _request(robot, job))


def _request(robot: Robot, job: Job) -> Errand:
    request = Request(job.capability, job.params.name)
    until = robot.around.now + (job.params.duration or DEFAULT_DURATION)
    job.under_way = True
    robot.driver.request(request)
    try:
        while not request.over:
            if robot.connection is Connection.OFFLINE:
                raise FailedError(Reason.OFFLINE)
            if robot.around.now > until:
                raise FailedError(Reason.TIMED_OUT)
            yield None
    finally:
        request.over = True
    if request.failure:
        raise FailedError(request.failure)
    return Ending(result=request.result)


def _stop(robot: Robot, job: Job) -> Errand:
    while robot.moving or not robot.telemetry or robot.telemetry.at < job.began:
        if robot.connection is Connection.OFFLINE:
            raise FailedError(Reason.OFFLINE)
        if robot.around.now - job.began > STOP_WITHIN:
            raise FailedError(Reason.STILL_MOVING)
        yield None
    return Ending()


def _walk_home(robot: Robot, job: Job) -> Errand:
    """Make for the nearest allowed floor, round the keep-out areas, and then home."""
    home = robot.spec.home

    def replan() -> Plan | Reason:
        here, floor = robot.located()[0].point, open_floor(robot)
        if floor.is_empty:
            floor = path(home.point).buffer(ARRIVED)
        if not floor.dwithin(path(here), ARRIVED):
            way_in = shapely.shortest_line(floor, path(here))
            body = robot.spec.radius + TRACKING + FENCE_BERTH
            keep_out = robot.fence.keep_out.buffer(body, join_style="mitre")
            if keep_out.intersects(path(here)):
                floor |= way_in.buffer(ARRIVED)
            else:
                floor |= way_in.buffer(RESCUE_RANGE) - keep_out
        return plan(robot, home.point, floor, exact=True)

    def walk() -> Errand[None]:
        yield from _travel(robot, replan)
        robot.route = ()
        yield from rise(robot)
        yield from turn(robot, home.yaw)

    for step in walk():
        if robot.around.now - job.began > RESCUE_TIME:
            raise FailedError(Reason.TIMED_OUT)
        yield step
    return Ending()


ERRANDS: dict[str, Callable[[Robot, Job], Errand]] = {
    Capability.GOTO: _goto,
    Capability.FOLLOW: _follow,
    Capability.STOP: _stop,
    Capability.SIT: _sit,
    Capability.STAND: _stand,
    Capability.GESTURE: _gesture,
    Capability.LOOK_AT: _look_at,
    Capability.SOUND: _request,
    Capability.DETECT_PERSON: _request,
    Capability.READ_QR: _read_qr,
    Capability.DOCK: _dock,
    Capability.BRING: _bring,
    Capability.LOCK: _perform,
    WALK_HOME: _walk_home,
}
