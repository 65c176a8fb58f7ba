"""Break each part of the running demo, and time how soon the robots stand still."""

import argparse
import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
import json
from pathlib import Path
import signal
import sys
from tempfile import TemporaryDirectory
import time
from typing import Any

import aiohttp
import psutil  # type: ignore[import-untyped]

from custom_components.docent_robots.const import DOMAIN

from .. import SUITE
from ..cli import CommandError
from ..demo.home import Home

PATIENCE = 120.0
WATCH_FOR = 4.5
POLL = 0.02
# Each robot's lane in the example venue, and the speed that it reaches there.
LANES = {"spot-01": (4.0, 0.95), "robot-02": (12.0, 0.55)}
LANE_ENDS = (11.5, 18.5)


@dataclass
class Venue:
    """The demo, as a process of its own."""

    http: aiohttp.ClientSession
    demo: psutil.Process
    ready_file: Path

    @property
    def ready(self) -> Any:
        """Return the demo's addresses."""
        return json.loads(self.ready_file.read_bytes())

    async def stage(self, method: str, path: str, **body: Any) -> Any:
        """Call the stage."""
        url = self.ready["stage"] + path
        async with self.http.request(method, url, json=body or None) as response:
            response.raise_for_status()
            return await response.json()

    async def signal_child(self, name: str, number: int) -> None:
        """Send a signal to the demo's Home Assistant or to its broker."""
        for child in self.demo.children():
            with suppress(psutil.Error):
                if any(word.endswith(name) for word in child.cmdline()[:4]):
                    child.send_signal(number)

    async def put_all(self, paths: list[str], **body: Any) -> None:
        """Make one change to several things."""
        await asyncio.gather(*(self.stage("PUT", path, **body) for path in paths))

    async def set_off(self) -> None:
        """Return when both robots are at full speed."""
        deadline, sent = time.monotonic() + PATIENCE, 0.0
        while (now := time.monotonic()) < deadline:
            bodies = await self.stage("GET", "/robots")
            if all(bodies[key]["speed"] >= top for key, (_, top) in LANES.items()):
                return
            if now - sent > 10:
                sent = now
                with suppress(CommandError, aiohttp.ClientError, TypeError):
                    await self._send(bodies)
            await asyncio.sleep(POLL)
        states = await self._home.request("GET", "/api/states")
        told = {
            state["entity_id"]: state["attributes"].get("reason") or state["state"]
            for state in states
            if state["entity_id"].endswith(("_faults", "_held_up_by", "_command"))
        }
        raise CommandError(f"the robots did not set off again: {told}")

    @property
    def _home(self) -> Home:
        return Home(self.http, self.ready["ha"], self.ready["token"])

    async def _send(self, bodies: Any) -> None:
        for key, (y, _) in LANES.items():
            x = max(LANE_ENDS, key=lambda end: abs(end - bodies[key]["x"]))
            for order in (
                {"capability": "stop"},
                {"capability": "goto", "x": x, "y": y},
            ):
                await self._home.action(
                    f"{DOMAIN}.command", answer=False, robot_id=key, **order
                )


type Change = Callable[[Venue], Awaitable[object]]


@dataclass(frozen=True)
class Fault:
    """Something that goes wrong, and the seconds within which the robots must stop."""

    name: str
    limit: float
    cause: Change
    mend: Change
    prepare: Change = lambda _: asyncio.sleep(0)


_ROBOTS = [f"/robots/{key}" for key in LANES]
_OVERHEAD = ["/cameras/park_cam", "/cameras/home_cam"]
FAULTS = (
    Fault(
        "kill Home Assistant",
        1.5,
        lambda v: v.signal_child("homeassistant", signal.SIGKILL),
        lambda v: asyncio.sleep(0),
    ),
    Fault(
        "freeze Home Assistant",
        1.5,
        lambda v: v.signal_child("homeassistant", signal.SIGSTOP),
        lambda v: v.signal_child("homeassistant", signal.SIGCONT),
    ),
    Fault(
        "cut the robots' links",
        1.5,
        lambda v: v.put_all(_ROBOTS, link="cut"),
        lambda v: v.put_all(_ROBOTS, link="up"),
    ),
    Fault(
        "kill the broker",
        1.5,
        lambda v: v.signal_child("mosquitto", signal.SIGKILL),
        lambda v: v.stage("PUT", "/broker", up=True),
    ),
    Fault(
        "drop broker traffic silently",
        3.5,
        lambda v: v.signal_child("mosquitto", signal.SIGSTOP),
        lambda v: v.signal_child("mosquitto", signal.SIGCONT),
    ),
    Fault(
        "freeze Frigate",
        3.5,
        lambda v: v.stage("PUT", "/frigate", state="frozen"),
        lambda v: v.stage("PUT", "/frigate", state="up"),
    ),
    Fault(
        "freeze the one camera over each",
        3.5,
        lambda v: v.put_all(_OVERHEAD, state="frozen"),
        lambda v: v.put_all([*_OVERHEAD, "/cameras/hall_cam"], state="up"),
        prepare=lambda v: v.stage("PUT", "/cameras/hall_cam", state="dead"),
    ),
)


async def async_time_to_rest(venue: Venue, fault: Fault) -> dict[str, float]:
    """Return the last moment, after a fault, at which each robot still moved."""
    await fault.prepare(venue)
    await venue.set_off()
    began, moved = time.monotonic(), dict.fromkeys(LANES, 0.0)
    before = await venue.stage("GET", "/robots")
    await fault.cause(venue)
    while time.monotonic() - began < WATCH_FOR:
        await asyncio.sleep(POLL)
        bodies = await venue.stage("GET", "/robots")
        for key in LANES:
            if bodies[key] != before[key]:
                moved[key] = time.monotonic() - began
        before = bodies
    await fault.mend(venue)
    return moved


@asynccontextmanager
async def _async_venue(folder: Path) -> AsyncIterator[Venue]:
    ready = folder / "ready.json"
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "docent_toolkit", "demo", "--idle"),
        *("--state", folder / "state", "--ready", ready),
        stdout=asyncio.subprocess.DEVNULL,
        cwd=SUITE,
    )
    try:
        while not ready.exists():
            if process.returncode is not None:
                raise CommandError("the demo did not start")
            await asyncio.sleep(0.2)
        async with aiohttp.ClientSession() as http:
            yield Venue(http, psutil.Process(process.pid), ready)
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


async def _async_run(rounds: int) -> bool:
    met = True
    with TemporaryDirectory() as folder:
        async with _async_venue(Path(folder)) as venue:
            print(f"{'worst seconds to a standstill':34}", *LANES, "limit", sep="  ")
            for fault in FAULTS:
                times = [await async_time_to_rest(venue, fault) for _ in range(rounds)]
                worst = [max(moved[key] for moved in times) for key in LANES]
                met &= max(worst) <= fault.limit
                cells = (f"{value:8.2f}" for value in (*worst, fault.limit))
                print(f"{fault.name:34}", *cells, flush=True)
    return met


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("--rounds", type=int, default=3)


def run(args: argparse.Namespace) -> int:
    """Print the times, and fail if one is over its limit."""
    return 0 if asyncio.run(_async_run(args.rounds)) else 1
