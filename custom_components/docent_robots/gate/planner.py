"""Choose where to stand and how to get there, around people and other robots."""

from dataclasses import dataclass
import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from custom_components.docent.site.values import Point

from ..reasons import Reason
from .fence import path
from .permit import ROBOT_GAP, TRACKING
from .robot import Robot
from .route import Route, find_route, nearest, part_at
from .separation import pause_distance

# Routes keep further off than the permit demands, so that it seldom has to step in.
FENCE_BERTH = 0.15
PERSON_BERTH = 0.35
ROBOT_BERTH = 0.25

SIDES = 16
HORIZON = 18.0
"""Metres beyond which people will have moved before the robot gets there."""
MAX_SHIFT = 1.0
"""Metres beyond one person's ring that a goal may move."""
NEARLY_AS_GOOD = 1.0
DETOUR_WEIGHT = 0.2
OUT_OF_BERTH = 0.8


@dataclass(frozen=True, slots=True)
class Plan:
    """A way to a goal, or to the nearest clear point."""

    route: Route
    shift: float
    """Metres between the route's end and the goal."""


def open_floor(robot: Robot) -> BaseGeometry:
    """Return where the robot's centre may be planned to go, with nobody about."""
    return robot.fence.inside(
        robot.spec.radius + robot.uncertainty + TRACKING + FENCE_BERTH
    )


def reachable(robot: Robot, goal: Point) -> bool:
    """Return whether the fence alone leaves a way to a goal."""
    floor = open_floor(robot)
    if floor.is_empty:
        return False
    near = part_at(floor, robot.located()[0].point).distance(path(goal))
    return near <= min(
        floor.distance(path(goal)) + 1e-6, OUT_OF_BERTH + robot.uncertainty
    )


def plan(
    robot: Robot, goal: Point, floor: BaseGeometry, *, exact: bool = False
) -> Plan | Reason:
    """Return the way across a floor as things stand, or why there is none."""
    here = robot.located()[0].point
    if floor.is_empty:
        return Reason.OUTSIDE_FENCE
    floor = part_at(floor, here)
    centres, radii = _obstacles(robot, here, goal)
    stray = OUT_OF_BERTH + robot.uncertainty
    if any(math.dist(here, c) < r - stray for c, r in zip(centres, radii, strict=True)):
        return Reason.ROUTE_OCCUPIED
    free: BaseGeometry = floor
    if radii:
        around = np.array(radii) / math.cos(math.pi / SIDES)
        discs = shapely.buffer(shapely.points(centres), around, quad_segs=SIDES // 4)
        free = floor - shapely.union_all(discs)
    if free.is_empty or free.distance(path(here)) > stray:
        return Reason.ROUTE_OCCUPIED

    own = part_at(free, here)
    end = _standing_place(own, goal, here)
    shift, at_best = math.dist(end, goal), floor.distance(path(goal))
    if exact:
        allowed = at_best + 1e-6
    elif free.distance(path(goal)) <= at_best + 1e-6:
        allowed = at_best + FENCE_BERTH
    else:
        allowed = min(
            free.distance(path(goal)) + NEARLY_AS_GOOD,
            at_best + _ring_at(goal, centres, radii) + MAX_SHIFT,
        )
    start = nearest(own, here)
    if shift > allowed or (route := find_route(own, start, end)) is None:
        return Reason.ROUTE_OCCUPIED
    return Plan(route if start == here else (start, *route), shift)


def _obstacles(
    robot: Robot, here: Point, goal: Point
) -> tuple[list[Point], list[float]]:
    """Return the discs to keep out of, near the robot and near its goal."""
    spec, doubt = robot.spec, robot.uncertainty
    body = spec.radius + doubt + ROBOT_GAP + ROBOT_BERTH

    def matters(point: Point) -> bool:
        return math.dist(point, here) < HORIZON or math.dist(point, goal) < HORIZON / 2

    people = [p for p in robot.around.people if matters((p.x, p.y))]
    robots = [other for other in robot.neighbours() if matters(other.point)]
    return (
        [(p.x, p.y) for p in people] + [other.point for other in robots],
        [pause_distance(spec, doubt, p) + PERSON_BERTH for p in people]
        + [body + other.reach for other in robots],
    )


def _ring_at(goal: Point, centres: list[Point], radii: list[float]) -> float:
    """Return the ring of whoever stands nearest to a goal."""
    return radii[min(range(len(centres)), key=lambda i: math.dist(centres[i], goal))]


def _standing_place(area: shapely.Polygon, goal: Point, here: Point) -> Point:
    """Return the area's nearest point to a goal, preferring the robot's own side."""
    closest = nearest(area, goal)
    if math.dist(closest, goal) < NEARLY_AS_GOOD:
        return closest
    window = path(goal).buffer(2 * math.dist(closest, goal), quad_segs=2).bounds
    nearby = shapely.clip_by_rect(area.boundary, *window)
    edge = shapely.get_coordinates(shapely.segmentize(nearby, 0.2))
    cost = np.hypot(*(edge - goal).T) + DETOUR_WEIGHT * np.hypot(*(edge - here).T)
    x, y = edge[cost.argmin()].tolist()
    return x, y
