"""A short way across free floor: A* over the corners that stick into it."""

import heapq

import numpy as np
from numpy.typing import NDArray
import shapely
from shapely.geometry.base import BaseGeometry

from custom_components.docent.site.values import Point

from .fence import path

# Lets a leg run along an edge, whichever side of it rounding puts the leg.
SLACK = 0.01
GREED = 1.2
"""Routes may be this many times the shortest, for a far quicker search."""
MAX_CORNERS_TRIED = 150

type Route = tuple[Point, ...]
type Points = NDArray[np.float64]


def nearest(area: BaseGeometry, point: Point) -> Point:
    """Return the point of an area that is nearest to another."""
    x, y = shapely.shortest_line(area, shapely.Point(point)).coords[0]
    return x, y


def part_at(area: BaseGeometry, point: Point) -> shapely.Polygon:
    """Return the connected part of an area that holds a point, or is nearest to it."""
    parts = shapely.get_parts(area)
    part: shapely.Polygon = parts[shapely.distance(parts, path(point)).argmin()]
    return part


def find_route(area: shapely.Polygon, start: Point, goal: Point) -> Route | None:
    """Return the waypoints after `start`. Both ends must lie in the area."""
    roomy = area.buffer(SLACK, join_style="mitre")
    shapely.prepare(roomy)
    if roomy.covers(path(start, goal)):
        return (goal,)
    corners, before, after = _corners(area, goal)
    left = GREED * np.hypot(*(corners - goal).T)
    best = np.full(len(corners), np.inf)
    frontier: list[tuple[float, float, int, Route]] = [(0.0, 0.0, -1, (start,))]
    done: set[int] = set()
    while frontier and len(done) < MAX_CORNERS_TRIED:
        _, walked, at, route = heapq.heappop(frontier)
        if route[-1] == goal:
            return route[1:]
        if at in done:
            continue
        done.add(at)
        legs = corners - route[-1]
        cost = walked + np.hypot(*legs.T)
        # A shortest route only ever grazes a corner, both arriving and leaving.
        grazes = _grazes(legs, before, after) & _grazes(legs, before[at], after[at])
        (worth,) = np.nonzero(grazes & (cost < best - 1e-6))
        ends = np.stack([corners[worth] - legs[worth], corners[worth]], axis=1)
        for index in worth[shapely.covers(roomy, shapely.linestrings(ends))].tolist():
            best[index] = cost[index]
            x, y = corners[index].tolist()
            guess = cost[index] + left[index]
            heapq.heappush(frontier, (guess, cost[index], index, (*route, (x, y))))
    return None


def _grazes(legs: Points, before: Points, after: Points) -> NDArray[np.bool_]:
    return _cross(legs, before) * _cross(legs, after) >= -1e-6


def _corners(area: shapely.Polygon, goal: Point) -> tuple[Points, Points, Points]:
    """Return the inward corners and the edges that leave each, then the goal."""
    rings = shapely.get_rings(shapely.orient_polygons(area))
    found = [shapely.get_coordinates(ring)[:-1] for ring in rings]
    points = np.vstack(found)
    before = np.vstack([np.roll(ring, 1, axis=0) for ring in found]) - points
    after = np.vstack([np.roll(ring, -1, axis=0) for ring in found]) - points
    inward = _cross(before, after) > 0
    return (
        np.vstack([points[inward], goal]),
        np.vstack([before[inward], (0, 0)]),
        np.vstack([after[inward], (0, 0)]),
    )


def _cross(a: Points, b: Points) -> Points:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
