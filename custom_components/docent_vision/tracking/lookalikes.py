"""Tell when Frigate's "person" is one of our robots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
import math

from custom_components.docent.contracts.fleet import RobotView

from .figure import GATE_SLACK, Figure
from .track import Fix, Track

TOLERANCE = 0.25
# How far a track must travel with a robot. A person beside it cannot keep to that.
PROOF = 1.0


@dataclass(slots=True)
class _Suspect:
    robot_id: str
    start: Fix
    proven: bool = False


class Lookalikes:
    """Tracks that appeared on a robot and have stayed on it."""

    def __init__(self, robots: Callable[[], Sequence[RobotView]]) -> None:
        self._robots = robots
        self._suspects: dict[Track, _Suspect] = {}

    def note(self, fix: Fix, *, new: bool) -> None:
        """Judge a fix. One step off the robot makes its track a person for good."""
        if new:
            for robot in self._robots():
                if _carries(robot, fix):
                    self._suspects[fix.track] = _Suspect(robot.id, fix)
        elif suspect := self._suspects.get(fix.track):
            carrier = self._robot(suspect.robot_id)
            if carrier is None or not _carries(carrier, fix):
                self.forget(fix.track)
            elif math.hypot(fix.x - suspect.start.x, fix.y - suspect.start.y) >= PROOF:
                suspect.proven = True

    def forget(self, track: Track) -> None:
        """Drop a track."""
        self._suspects.pop(track, None)

    def is_robot(self, figure: Figure) -> bool:
        """Return whether every track of a figure is on a robot, one of them proven."""
        proven = False
        for track in figure.tracks:
            if (suspect := self._suspects.get(track)) is None:
                return False
            robot = self._robot(suspect.robot_id)
            if robot is None or robot.x is None or robot.y is None:
                return False
            # A robot that has left a silent track behind was not what it showed.
            proven |= (
                suspect.proven and track.steps_to(robot.x, robot.y) < 2 * GATE_SLACK
            )
        return proven

    def was_robot(self, figure: Figure) -> bool:
        """Return whether a figure was a robot when it was last seen."""
        suspects = [self._suspects.get(track) for track in figure.tracks]
        return all(suspect and suspect.proven for suspect in suspects)

    def _robot(self, robot_id: str) -> RobotView | None:
        return next((r for r in self._robots() if r.id == robot_id), None)


def _carries(robot: RobotView, fix: Fix) -> bool:
    if robot.x is None or robot.y is None:
        return False
    return math.hypot(robot.x - fix.x, robot.y - fix.y) <= robot.radius + TOLERANCE
