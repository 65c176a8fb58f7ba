"""The shortest way across free floor: A* over the corners that stick into it."""

import heapq

import numpy as np
from numpy.typing import NDArray
import shapely
from shapely.geometry.base import BaseGeometry

from custom_components.docent.site.values import Point

from .fence import path

# Lets a leg run along an edge, whichever side of it rounding puts the leg.
SLACK = 0.01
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
    corners, before, after = _corners(area)
    places = np.vstack([corners, goal])
    left = np.hypot(*(places - goal).T)
    best = np.full(len(places), np.inf)
    frontier: list[tuple[float, float, Route]] = [(0.0, 0.0, (start,))]
    for _ in range(MAX_CORNERS_TRIED):
        if not frontier:
            break
        _, walked, route = heapq.heappop(frontier)
        if route[-1] == goal:
            return route[1:]
        legs = places - route[-1]
        cost = walked + np.hypot(*legs.T)
        # A shortest route only ever grazes a corner.
        grazes = _cross(legs[:-1], before) * _cross(legs[:-1], after) >= -1e-6
        (worth,) = np.nonzero(np.append(grazes, True) & (cost < best - 1e-6))
        ends = np.stack([places[worth] - legs[worth], places[worth]], axis=1)
        for index in worth[shapely.covers(roomy, shapely.linestrings(ends))]:
            best[index] = cost[index]
            x, y = places[index].tolist()
            heapq.heappush(
                frontier, (cost[index] + left[index], cost[index], (*route, (x, y)))
            )
    return None


def _corners(area: shapely.Polygon) -> tuple[Points, Points, Points]:
    """Return the inward corners, and the two edges that leave each."""
    rings = shapely.get_rings(shapely.orient_polygons(area))
    found = [shapely.get_coordinates(ring)[:-1] for ring in rings]
    points = np.vstack(found)
    before = np.vstack([np.roll(ring, 1, axis=0) for ring in found]) - points
    after = np.vstack([np.roll(ring, -1, axis=0) for ring in found]) - points
    inward = _cross(before, after) > 0
    return points[inward], before[inward], after[inward]


def _cross(a: Points, b: Points) -> Points:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
