"""A site of any size, grown from the example venue."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
import random
from typing import Any

import yaml

from custom_components.docent.site.values import Point

ZONE = (10, 8)
PICTURE = (1280, 960)
MARGIN = 5
OVERLAP = 2
EXAMPLE_ZONES = {(0, 0): "cafe", (1, 0): "park", (0, 1): "vehicle", (1, 1): "home"}


@dataclass(frozen=True)
class Size:
    """How much of everything there is. Zones and cameras are columns by rows."""

    people: int
    visitors: int
    robots: int
    zones: tuple[int, int]
    cameras: tuple[int, int]
    rooms: int

    @property
    def floor(self) -> tuple[int, int]:
        """Return the floor's width and depth."""
        return self.zones[0] * ZONE[0], self.zones[1] * ZONE[1]

    @property
    def tablets(self) -> list[str]:
        """Return the tablets' ids, which also name the visitors."""
        return [f"tablet-{number + 1:02}" for number in range(self.visitors)]

    def places(self, seed: int = 0) -> list[Point]:
        """Return a point for each person, the visitors first, at least 2 m apart."""
        width, depth = self.floor
        grid: list[Point] = list(product(range(1, width, 2), range(1, depth, 2)))
        return random.Random(seed).sample(grid, self.people)

    def furnish(self, config: Path) -> None:
        """Rewrite the example's floor plan, cameras and robots."""
        for name, grow in (
            ("zones.yaml", self._zones),
            ("calibration/cameras.yaml", self._cameras),
            ("robots.yaml", self._robots),
        ):
            file = config / "docent" / name
            grown = grow(yaml.safe_load(file.read_bytes()))
            file.write_text(yaml.safe_dump(grown, sort_keys=False))

    def _cells(self) -> dict[str, tuple[int, int]]:
        return {
            EXAMPLE_ZONES.get(cell, "zone_{}_{}".format(*cell)): (
                cell[0] * ZONE[0],
                cell[1] * ZONE[1],
            )
            for cell in product(range(self.zones[0]), range(self.zones[1]))
        }

    def _zones(self, example: Any) -> Any:
        width, depth = ZONE
        for name, (x, y) in self._cells().items():
            corners = [[x, y], [x + width, y], [x + width, y + depth], [x, y + depth]]
            example["zones"].setdefault(name, {"name": name, "polygon_world": corners})
        return example

    def _cameras(self, example: Any) -> Any:
        cameras = {key: example[key] for key in ("version", "window_cam")}
        width, depth = (
            (side + 2 * MARGIN) / count
            for side, count in zip(self.floor, self.cameras, strict=True)
        )
        for column, row in product(*map(range, self.cameras)):
            left, far = column * width - MARGIN, (row + 1) * depth - MARGIN
            cameras[f"cam_{column}_{row}"] = {
                "size": list(PICTURE),
                "homography": [
                    [(width + 2 * OVERLAP) / PICTURE[0], 0, left - OVERLAP],
                    [0, -(depth + 2 * OVERLAP) / PICTURE[1], far + OVERLAP],
                    [0, 0, 1],
                ],
            }
        return cameras

    def _robots(self, example: Any) -> Any:
        robots = example["robots"]
        makes = list(robots.values())
        free = [c for c in self._cells().items() if c[0] not in EXAMPLE_ZONES.values()]
        for number, (zone, (x, y)) in enumerate(free[: self.robots - len(makes)]):
            make = makes[number % len(makes)]
            robots[f"robot-{number + 3:02}"] = make | {
                "zones": [zone],
                "home": {"at": [x + 8, y + 6], "yaw": 3.14},
                "dock": make["dock"] | {"at": [x + 8.8, y + 2]},
            }
        return example


SIZES = {
    "usual": Size(3, 3, 2, (2, 2), (2, 2), 4),
    "tenfold": Size(30, 30, 20, (8, 5), (8, 5), 40),
    "crowd": Size(100, 3, 2, (8, 5), (6, 5), 1000),
}
