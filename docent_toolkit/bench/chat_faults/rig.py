"""The demo, with more rooms and higher limits, driven from outside."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
import json
import os
from pathlib import Path
import signal
import sys
import time
from typing import Any

import aiohttp

from custom_components.docent_chat.const import DOMAIN

from ...cli import CommandError
from ...demo.chat import ADMIN, CONTROL_ROOM, ROOMS
from ...demo.flows import NEXT_FLOWS, SUBENTRY_FLOWS, Flows
from ...demo.home import Home
from ...demo.state import State

PATIENCE = 300
POLL = 0.01
"""Seconds between Iris's looks at the database: a tenth of the real one's."""
THINKING = 0.05
"""Seconds that the model takes, so that each fault meets questions under way."""
OUTAGE = 1.0
LIMITS = {"room_rate": 10_000, "user_rate": 10_000, "total_queue": 500}


async def _async_until[T](probe: Callable[[], Awaitable[T]], what: str) -> T:
    for _ in range(PATIENCE * 4):
        with suppress(CommandError, aiohttp.ClientError, OSError):
            if result := await probe():
                return result
        await asyncio.sleep(0.25)
    raise CommandError(f"{what} took more than {PATIENCE} s")


class Rig:
    """A running demo and its KakaoTalk bot."""

    def __init__(self, folder: Path, http: aiohttp.ClientSession) -> None:
        self.config = folder / "state"
        self.ready_file = folder / "ready.json"
        self.references: dict[str, str] = {}
        self._folder = folder
        self._home = Home(http, "")
        self._stage = Home(http, "")
        self._bot_id = ""
        self._outage: asyncio.Task[None] | None = None

    async def _async_ready(self) -> Any:
        return json.loads(await asyncio.to_thread(self.ready_file.read_bytes))

    async def async_prepare(self, rooms: Sequence[str], fork: bool) -> None:
        """List the rooms and raise the limits, through the real flows."""
        ready = await _async_until(self._async_ready, "starting the demo")
        home = self._home
        home.url, home.token, self._stage.url = (
            ready["ha"],
            ready["token"],
            ready["stage"],
        )
        bots = await home.command("config_entries/get", domain=DOMAIN)
        self._bot_id = next(b["entry_id"] for b in bots if "Kakao" in b["title"])
        flows = Flows(home, State(self._folder / "flows"))
        for number, room in enumerate(rooms, len(ROOMS) + 1):
            start = {"handler": [self._bot_id, "room"]}
            await flows.run(SUBENTRY_FLOWS, start, {"room": room})
            self.references[room] = f"R{number:02}"
        await flows.run(NEXT_FLOWS["options_flow"], {"handler": self._bot_id}, LIMITS)
        await self.async_stage("PUT", "/iris", {"fork": fork, "poll": POLL})
        await self.async_stage("PUT", "/model", {"replies": [], "ttft": THINKING})
        # Core saves config entries a second after they change.
        await asyncio.sleep(3)

    async def async_stage(self, method: str, path: str, body: Any = None) -> Any:
        """Return the stage's answer."""
        return await self._stage.request(method, path, body)

    async def async_say(self, room: str, user: str, text: str) -> None:
        """Say something on KakaoTalk."""
        said = {"room": room, "user": user, "text": text}
        await self.async_stage("POST", "/chat/kakao", said)

    async def async_kill(self) -> None:
        """Kill Home Assistant, which the demo starts again."""
        pid = (await self._async_ready())["ha_pid"]
        os.kill(pid, signal.SIGKILL)

        async def restarted() -> bool:
            return bool((await self._async_ready())["ha_pid"] != pid)

        async def wait() -> None:
            await _async_until(restarted, "restarting Home Assistant")

        self._outage = asyncio.create_task(wait())

    async def async_cut(self) -> None:
        """Drop Iris's socket, and refuse a new one for a while."""
        await self.async_stage("PUT", "/iris", {"connected": False})

        async def mend() -> None:
            await asyncio.sleep(OUTAGE)
            await self.async_stage("PUT", "/iris", {"connected": True})

        self._outage = asyncio.create_task(mend())

    async def _async_traces(self) -> list[Any]:
        path = f"/api/diagnostics/config_entry/{self._bot_id}"
        return list((await self._home.request("GET", path))["data"]["traces"])

    async def async_settle(self) -> list[Any]:
        """Return the traces, once all that was said has been dealt with."""
        if self._outage:
            await self._outage
        # Messages arrive in order, so this one's trace means that all the rest have.
        asked = time.time()
        await self.async_say(CONTROL_ROOM, ADMIN, "docent this room")

        async def settled() -> list[Any]:
            traces = await self._async_traces()
            last = any(
                t["kind"] == "this_room" and t["started"] > asked for t in traces
            )
            return traces if last and all(t["reason"] for t in traces) else []

        return await _async_until(settled, "answering a round")

    async def async_issues(self) -> list[str]:
        """Return the repairs that are open."""
        found = await self._home.command("repairs/list_issues")
        return [issue["translation_key"] for issue in found["issues"]]


@asynccontextmanager
async def async_rig(
    folder: Path, rooms: Sequence[str], *, fork: bool
) -> AsyncIterator[Rig]:
    """Run the demo in a folder."""
    async with aiohttp.ClientSession() as http:
        rig = Rig(folder, http)
        demo = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "docent_toolkit", "demo", "--idle"),
            *("--state", rig.config, "--ready", rig.ready_file),
            stdout=asyncio.subprocess.DEVNULL,
        )
        try:
            await rig.async_prepare(rooms, fork)
            yield rig
        finally:
            with suppress(ProcessLookupError):
                demo.terminate()
            await demo.wait()
