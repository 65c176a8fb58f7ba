"""The gateway: sessions that identify, beat, drop and resume."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
import json
import secrets

from aiohttp import WSMsgType, web

from .servers import Json

HEARTBEAT_MS = 41250
REPLAY = 10_000

MEMBERS, MESSAGE_CONTENT = 1 << 1, 1 << 15


class Op(IntEnum):
    """The gateway's opcodes."""

    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


@dataclass
class _Session:
    frames: deque[tuple[int, str]] = field(default_factory=lambda: deque(maxlen=REPLAY))
    sequence: int = 0
    line: asyncio.Queue[str] | None = None

    def dispatch(self, event: str, data: Json) -> None:
        self.sequence += 1
        frame = json.dumps(
            {"op": Op.DISPATCH, "t": event, "s": self.sequence, "d": data}
        )
        self.frames.append((self.sequence, frame))
        if self.line:
            self.line.put_nowait(frame)


class Gateway:
    """Sends frames uncompressed, which clients accept whatever they asked for."""

    def __init__(
        self, token: Callable[[], str], opening: Callable[[], tuple[Json, list[Json]]]
    ) -> None:
        self.approved = MEMBERS | MESSAGE_CONTENT
        """The privileged intents that are switched on in the developer portal."""
        self.accepts = True
        self.identified = self.resumed = 0
        self._token = token
        self._opening = opening
        self._sessions: dict[str, _Session] = {}
        self._sockets: set[web.WebSocketResponse] = set()

    @property
    def listeners(self) -> int:
        """Return how many sessions are connected."""
        return sum(session.line is not None for session in self._sessions.values())

    def dispatch(self, event: str, data: Json) -> None:
        """Send an event to every session, or keep it until that resumes."""
        for session in self._sessions.values():
            session.dispatch(event, data)

    async def async_disconnect(self, code: int = 4000, resumable: bool = True) -> None:
        """Close every connection."""
        for session in self._sessions.values():
            session.line = None
        if not resumable:
            self._sessions.clear()
        for socket in list(self._sockets):
            await socket.close(code=code)

    async def async_handle(self, request: web.Request) -> web.StreamResponse:
        """Serve one connection."""
        if not self.accepts:
            raise web.HTTPServiceUnavailable
        await (socket := web.WebSocketResponse(timeout=0.1)).prepare(request)
        line = asyncio.Queue[str]()
        line.put_nowait(_frame(Op.HELLO, {"heartbeat_interval": HEARTBEAT_MS}))
        writer = asyncio.create_task(_async_write(line, socket))
        self._sockets.add(socket)
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and (
                    code := self._take(frame.json(), line)
                ):
                    await socket.close(code=code)
        finally:
            writer.cancel()
            self._sockets.discard(socket)
            for key, session in list(self._sessions.items()):
                if session.line is line:
                    session.line = None
                    if socket.close_code in (1000, 1001):
                        del self._sessions[key]
        return socket

    def _take(self, frame: Json, line: asyncio.Queue[str]) -> int | None:
        """Act on a frame, and return the code to close with if it is refused."""
        op, data = frame["op"], frame["d"]
        if op == Op.HEARTBEAT:
            line.put_nowait(_frame(Op.HEARTBEAT_ACK, None))
        elif op in (Op.IDENTIFY, Op.RESUME) and data["token"] != self._token():
            return 4004
        elif op == Op.IDENTIFY:
            if data["intents"] & (MEMBERS | MESSAGE_CONTENT) & ~self.approved:
                return 4014
            self._identify(line)
        elif op == Op.RESUME and (session := self._sessions.get(data["session_id"])):
            self.resumed += 1
            for sequence, missed in session.frames:
                if sequence > data["seq"]:
                    line.put_nowait(missed)
            session.line = line
            session.dispatch("RESUMED", {})
        elif op == Op.RESUME:
            line.put_nowait(_frame(Op.INVALID_SESSION, False))
        return None

    def _identify(self, line: asyncio.Queue[str]) -> None:
        self.identified += 1
        self._sessions = {k: s for k, s in self._sessions.items() if s.line}
        session = self._sessions[key := secrets.token_hex(16)] = _Session(line=line)
        ready, guilds = self._opening()
        stubs = [{"id": guild["id"], "unavailable": True} for guild in guilds]
        session.dispatch("READY", {**ready, "session_id": key, "guilds": stubs})
        for guild in guilds:
            session.dispatch("GUILD_CREATE", guild)


def _frame(op: Op, data: object) -> str:
    return json.dumps({"op": op, "d": data, "s": None, "t": None})


async def _async_write(line: asyncio.Queue[str], socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_str(await line.get())
