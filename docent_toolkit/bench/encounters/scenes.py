"""The scenes, each with its figures and its goal."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from .hall import Hall
from .scripts import RUNNING, WALKING, Errand, Range, ambusher, courier, visitor

type Result = tuple[dict[str, float], bool | None]


def _meet(site: Path, seed: int, count: float, pace: Range) -> dict[str, float]:
    hall, met = Hall(site, seed), list[str]()
    hall.start(ambusher(hall, pace, met))
    hall.run(lambda: len(met) >= count)
    return {"encounters with a moving robot": len(met), **hall.figures()}


def _work(hall: Hall, hours: float) -> dict[str, float]:
    log: list[Errand] = []
    for robot_id in hall.rig.drivers:
        hall.start(courier(hall, robot_id, log))
    end = hall.rig.now + hours * 3600
    hall.run(lambda: hall.rig.now >= end)
    figures = hall.figures() | _progress("all", log)
    for robot_id in hall.rig.drivers:
        figures |= _progress(robot_id, [e for e in log if e.robot_id == robot_id])
    return figures


def _progress(who: str, log: Sequence[Errand]) -> dict[str, float]:
    figures: dict[str, float] = {f"{who}: errands": len(log)}
    for limit in (60, 180) if log else ():
        share = sum(errand.done_within(limit) for errand in log) / len(log)
        figures[f"{who}: % done in {limit} s"] = round(100 * share, 1)
    if short := [errand.short for errand in log if errand.done_within(180)]:
        figures[f"{who}: median metres short of the goal"] = round(median(short), 2)
        figures[f"{who}: most metres short of the goal"] = round(max(short), 2)
    return figures


def _peopled(site: Path, seed: int, people: int, curiosity: float = 0.0) -> Hall:
    hall = Hall(site, seed)
    for index in range(people):
        hall.start(visitor(hall, f"visitor {index}", curiosity))
    return hall


def walkers(site: Path, seed: int, scale: float) -> Result:
    """Have people walk into moving robots."""
    figures = _meet(site, seed, 1000 * scale, WALKING)
    return figures, not figures["of which with the robot moving"]


def curious(site: Path, seed: int, scale: float) -> Result:
    """Work for eight hours among three visitors who keep walking up to the robots."""
    figures = _work(_peopled(site, seed, 3, curiosity=0.3), 8 * scale)
    return figures, figures["latches"] <= 1


def errands(site: Path, seed: int, scale: float) -> Result:
    """Run errands into occupied zones, with three visitors about."""
    figures = _work(_peopled(site, seed, 3), 6 * scale)
    soon, late = (figures.get(f"all: % done in {limit} s", 0) for limit in (60, 180))
    return figures, soon >= 55 and late >= 90


def crowd(site: Path, seed: int, scale: float) -> Result:
    """Run errands among thirty bystanders."""
    return _work(_peopled(site, seed, 30), 0.5 * scale), None


def children(site: Path, seed: int, scale: float) -> Result:
    """Have children run into moving robots."""
    return _meet(site, seed, 300 * scale, RUNNING), None


SCENES: dict[str, Callable[[Path, int, float], Result]] = {
    scene.__name__: scene for scene in (walkers, curious, errands, crowd, children)
}
