"""Measure `docent vision` on a video over real RTSP, against Frigate alone."""

import argparse
import asyncio
from collections import Counter, defaultdict, deque
import csv
import math
from pathlib import Path
from tempfile import TemporaryDirectory
import time
from typing import Any

import cv2
import numpy as np
import psutil  # type: ignore[import-untyped]

from custom_components.docent_vision.calibration import FILE, load_cameras
from custom_components.docent_vision.tracking.companion import FOLLOW
from custom_components.docent_vision.tracking.sighting import Box, feet, read_box

from ..cli import CommandError
from ..rehearsal.frigate.relay import Relay, async_relay
from ..vision.companion.service import HEARTBEAT
from ..vision.replay import read_messages

PATIENCE = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument(
        "recording",
        type=Path,
        help="a folder with events.jsonl.gz and truth.csv (frame,t,person,x1,y1,x2,y2)",
    )
    parser.add_argument("video", type=Path, help="the video that they describe")


def run(args: argparse.Namespace) -> int:
    """Print the errors, the rate and the CPU share."""
    with TemporaryDirectory() as folder:
        asyncio.run(_Trial(args.recording, args.video).async_run(Path(folder)))
    return 0


class _Trial:
    """Each report is scored on arrival, against the newest frame, so delay counts."""

    def __init__(self, recording: Path, video: Path) -> None:
        self._events = deque(read_messages(recording / "events.jsonl.gz"))
        self._truth: defaultdict[int, dict[str, Box]] = defaultdict(dict)
        with (recording / "truth.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            box = read_box(row[edge] for edge in ("x1", "y1", "x2", "y2"))
            self._truth[int(row["frame"])][row["person"]] = box
        self._video = cv2.VideoCapture(str(video))
        if not self._video.isOpened():
            raise CommandError(f"{video} is not a video")
        self._fps = round(self._video.get(cv2.CAP_PROP_FPS))
        self._start = float(rows[0]["t"]) - int(rows[0]["frame"]) / self._fps
        self._frame, self._reports, self._playing = 0, 0, False
        self._people: dict[str, str] = {}
        self._told: dict[str, Box] = {}
        self._followed: dict[str, Box] = {}
        self._errors: list[tuple[float, float]] = []
        self._postures: Counter[str] = Counter()

    async def async_run(self, folder: Path) -> None:
        _, first = self._video.read()
        (height, width), name = (
            first.shape[:2],
            self._events[0].payload["after"]["camera"],
        )
        # The companion works in pixels, so any floor will do.
        (folder / FILE).parent.mkdir()
        (folder / "zones.yaml").write_text("zones: {}")
        (folder / FILE).write_text(
            f"{name}: {{size: [{width}, {height}],"
            " homography: [[0.01, 0, 0], [0, -0.01, 0], [0, 0, 1]]}"
        )
        camera = load_cameras(folder)[name]
        async with async_relay(folder, folder, camera, self._fps, self._hear) as relay:
            async with asyncio.timeout(PATIENCE):
                while not self._playing:
                    await relay.async_show(first)
                    await asyncio.sleep(1 / self._fps)
            process = psutil.Process(relay.companion.pid)
            process.cpu_percent()
            seconds = await self._async_play(relay, first)
            cpu = process.cpu_percent()
        alone, helped = np.percentile(self._errors, [50, 95], axis=0).T
        print("| Foot-point error | p50 | p95 |\n|---|---|---|")
        print(f"| Frigate's events alone | {alone[0]:.1f} px | {alone[1]:.1f} px |")
        print(f"| With the companion | {helped[0]:.1f} px | {helped[1]:.1f} px |")
        print(
            f"\np95 ratio {helped[1] / alone[1]:.2f} over {len(self._errors)} boxes; "
            f"{self._reports / seconds:.1f} Hz; {cpu:.0f}% of a core; "
            f"postures {dict(self._postures)}"
        )

    async def _async_play(self, relay: Relay, picture: Any) -> float:
        began = time.time()
        for frame in range(max(self._truth) + 1):
            await asyncio.sleep(began + frame / self._fps - time.time())
            await relay.async_show(picture)
            self._frame, now = frame, self._start + frame / self._fps
            while self._events and self._events[0].t <= now + 1e-3:
                self._tell(relay, self._events.popleft().payload, began)
            _, picture = self._video.read()
        return time.time() - began

    def _tell(self, relay: Relay, event: Any, began: float) -> None:
        after = event["after"]
        key, box, at = after["id"], after["box"], after["frame_time"] - self._start
        there = self._truth[round(at * self._fps)]
        self._people.setdefault(key, min(there, key=lambda n: math.dist(there[n], box)))
        self._told[key] = self._followed[key] = box
        relay.publish(
            "frigate/events", {**event, "after": {**after, "frame_time": began + at}}
        )

    def _hear(self, topic: str, data: Any) -> None:
        if topic == HEARTBEAT:
            self._playing = all(data["cameras"].values())
        elif topic == FOLLOW:
            self._reports += 1
            for track in data["tracks"]:
                key = track["id"]
                self._followed[key] = track["box"] or self._followed[key]
                if truth := self._truth[self._frame].get(self._people[key]):
                    self._postures[track["posture"]] += 1
                    told, followed = (
                        math.dist(feet(truth), feet(boxes[key]))
                        for boxes in (self._told, self._followed)
                    )
                    self._errors.append((told, followed))
