"""One action goal, on a socket of its own.

By default Humble's rosbridge handles nothing else on a socket until its goal has ended.
It never says that a goal was accepted, and it ignores a cancel that comes before that.
"""

import asyncio
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

import aiohttp
from ulid_transform import ulid_now

from .bridge import LINK_ERRORS, Bridge, connect

CANCEL_EVERY = 0.2
CANCEL_FOR = 5.0


class Fate(Enum):
    """How a goal ended."""

    SUCCEEDED = auto()
    CANCELLED = auto()
    ABORTED = auto()
    FAILED = auto()


# action_msgs/GoalStatus. The message's own `result` is true for all three.
_FATES = {4: Fate.SUCCEEDED, 5: Fate.CANCELLED, 6: Fate.ABORTED}


class Goal:
    """A goal in flight."""

    def __init__(
        self,
        http: aiohttp.ClientSession,
        url: str,
        tasks: asyncio.TaskGroup,
        action: tuple[str, str],
        fields: Mapping[str, Any],
    ) -> None:
        self.action, self._type = action
        # The server keeps every client's goals in one table.
        self._id = f"docent-{ulid_now()}"
        self._tasks = tasks
        self._sent = False
        self.heard_of = False
        """Whether feedback has shown that the server is working on it."""
        self.fate: Fate | None = None
        self.task = tasks.create_task(self._pursue(http, url, fields))

    def cancel(self, stop_socket: Bridge) -> None:
        """Keep cancelling, on another socket, until the goal has ended."""
        if not self._sent:
            self.task.cancel()
        elif self.fate is None:
            self._tasks.create_task(self._cancel(stop_socket))

    async def _pursue(
        self, http: aiohttp.ClientSession, url: str, fields: Mapping[str, Any]
    ) -> None:
        try:
            async with connect(http, url, ping=False) as bridge:
                self._sent = True
                await bridge.send(
                    "send_action_goal",
                    id=self._id,
                    action=self.action,
                    action_type=self._type,
                    args=fields,
                    feedback=True,
                )
                async for message in bridge.messages():
                    self.heard_of |= message.get("op") == "action_feedback"
                    if message.get("op") == "action_result":
                        self.fate = _fate(message)
                        return
        except LINK_ERRORS:
            self.fate = self.fate or Fate.FAILED

    async def _cancel(self, stop_socket: Bridge) -> None:
        for _ in range(round(CANCEL_FOR / CANCEL_EVERY)):
            await stop_socket.send(
                "cancel_action_goal", id=self._id, action=self.action
            )
            if (await asyncio.wait([self.task], timeout=CANCEL_EVERY))[0]:
                return
        self.task.cancel()


def _fate(result: Mapping[str, Any]) -> Fate:
    status, values = result.get("status"), result.get("values")
    fate = _FATES.get(status, Fate.FAILED) if isinstance(status, int) else Fate.FAILED
    unsuccessful = isinstance(values, dict) and values.get("success") is False
    return Fate.FAILED if fate is Fate.SUCCEEDED and unsuccessful else fate
