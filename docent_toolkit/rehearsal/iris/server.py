"""Iris itself, stock or the HeyBot fork, with the faults of the real one."""

import asyncio
import base64
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
import json
from typing import Any

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from .. import async_serve
from .phone import ACCOUNT_ID, Phone, decrypt

MAX_BODY = 128 * 2**20
_LAST_LOG = ("_id", "chat_id", "user_id", "message", "created_at")


class Iris:
    """Polls the phone's database, and sends through one slot.

    The attributes are its faults and pace, and may change while it runs.
    """

    def __init__(self, phone: Phone, *, token: str | None = None) -> None:
        self.phone = phone
        self.token = token
        """With a token it is the fork: it has no `/query`, and it sends video."""
        self.poll_interval = 0.1
        self.send_interval = 0.05
        self.encode_time = 0.0
        """Seconds until a video shows."""
        self.encoding = deque[asyncio.TimerHandle](maxlen=100)
        self.swallows = False
        """Whether sends report success and never show, as after a KakaoTalk update."""
        self.hangs_up = False
        """Whether `/reply` acts and then drops the connection without an answer."""
        self.accepts_sockets = True
        self.account_id = ACCOUNT_ID
        self.overwritten = 0
        self.paths: set[str] = set()
        """Every path that was asked for."""
        self.url = ""
        self._sockets: set[web.WebSocketResponse] = set()
        self._last_logs = deque[dict[str, str | None]](maxlen=50)
        self.polled_to = 0
        self._waiting = deque[dict[str, Any]]()
        self._has_row = asyncio.Event()
        self._has_send = asyncio.Event()

    @property
    def listeners(self) -> int:
        """Return how many sockets are open."""
        return len(self._sockets)

    @asynccontextmanager
    async def async_running(self, port: int = 0) -> AsyncIterator[str]:
        """Serve, starting from the newest row as the real one does."""
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_BODY)
        app.add_routes(
            [
                web.get("/ws", self._socket),
                web.get("/config", self._config),
                web.get("/health", self._health),
                web.get("/dashboard/status", self._status),
                web.post("/query", self._query),
                web.post("/reply", self._reply),
                # KakaoTalk's media host, which shares this port in rehearsal.
                web.static("/media", self.phone.media),
            ]
        )
        self.forget()
        self.phone.on_row = self._has_row.set
        tasks = [asyncio.create_task(w) for w in (self._poll(), self._send())]
        try:
            async with async_serve(app, port) as self.url:
                self.phone.media_origin = self.url
                yield self.url
                await self.async_disconnect()
        finally:
            for timer in self.encoding:
                timer.cancel()
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def forget(self) -> None:
        """Lose what a restart loses, and go on from the newest row."""
        self.polled_to = self.phone.last_row()
        self._last_logs.clear()
        self._waiting.clear()

    async def async_disconnect(self) -> None:
        """Close every socket. What is said until the next one opens is not replayed."""
        sockets, self._sockets = self._sockets, set()
        for socket in sockets:
            await socket.close()

    async def async_emit(self, frame: str) -> None:
        """Send one frame to every socket."""
        for socket in list(self._sockets):
            with suppress(ConnectionError):
                await socket.send_str(frame)

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Handler
    ) -> web.StreamResponse:
        self.paths.add(request.path)
        if (
            self.token
            and not request.path.startswith(("/health", "/media/"))
            and request.headers.get(hdrs.AUTHORIZATION) != f"Bearer {self.token}"
        ):
            return web.json_response({"message": "UNAUTHORIZED"}, status=401)
        try:
            return await handler(request)
        except web.HTTPException:
            raise
        except Exception as err:  # noqa: BLE001 - Iris turns every exception into a 500.
            return web.json_response({"status": False, "message": str(err)}, status=500)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        if not self.accepts_sockets:
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        self._sockets.add(socket)
        try:
            async for _ in socket:
                pass
        finally:
            self._sockets.discard(socket)
        return socket

    async def _config(self, request: web.Request) -> web.Response:
        return web.json_response(
            {
                "bot_name": "Iris",
                "bot_http_port": request.url.port,
                "web_server_endpoint": "",
                "db_polling_rate": round(self.poll_interval * 1000),
                "message_send_rate": round(self.send_interval * 1000),
                "bot_id": int(self.account_id),
            }
        )

    async def _health(self, request: web.Request) -> web.Response:
        if not self.token:
            raise web.HTTPNotFound
        return web.json_response({"ok": True})

    async def _status(self, request: web.Request) -> web.Response:
        status = {"isObserving": True, "statusMessage": "Observing database"}
        return web.json_response(status | {"lastLogs": list(self._last_logs)})

    async def _query(self, request: web.Request) -> web.Response:
        if self.token:
            raise web.HTTPNotFound
        body = await request.json()
        rows = self.phone.query(body["query"], *map(str, body.get("bind") or ()))
        return web.json_response({"data": [decrypt(row) for row in rows]})

    async def _reply(self, request: web.Request) -> web.Response:
        body = await request.json()
        kinds = ["text", "image", "image_multiple", *(["video"] if self.token else [])]
        if body["type"] not in kinds or not str(body["room"]).isdecimal():
            raise ValueError("Failed to convert request body")
        if self._waiting and not self.token:
            self._waiting.clear()
            self.overwritten += 1
        self._waiting.append(body)
        self._has_send.set()
        if self.hangs_up and request.transport:
            request.transport.abort()
        return web.json_response({"success": True, "message": "success"})

    async def _send(self) -> None:
        while await self._has_send.wait():
            self._has_send.clear()
            while self._waiting:
                body = self._waiting.popleft()
                if not self.swallows:
                    self._show(body)
                await asyncio.sleep(self.send_interval)

    def _show(self, body: dict[str, Any]) -> None:
        room, data = body["room"], body["data"]
        if body["type"] == "text":
            self.phone.send(room, data, body.get("threadId"))
            return
        video = body["type"] == "video"
        for encoded in data if isinstance(data, list) else [data]:
            timer = asyncio.get_running_loop().call_later(
                self.encode_time if video else 0,
                self.phone.share,
                *(room, ACCOUNT_ID, "sent.mp4" if video else "sent.png"),
                base64.b64decode(encoded),
            )
            if video:
                self.encoding.append(timer)

    async def _poll(self) -> None:
        loop = asyncio.get_running_loop()
        while await self._has_row.wait():
            if self.poll_interval:
                await asyncio.sleep(-loop.time() % self.poll_interval)
            self._has_row.clear()
            for stored in self.phone.query(
                "SELECT * FROM chat_logs WHERE _id > ?", self.polled_to
            ):
                self.polled_to = int(stored["_id"] or 0)
                origin = json.loads(stored["v"] or "{}")["origin"]
                if origin not in ("SYNCMSG", "MCHATLOGS"):
                    await self.async_emit(self._frame(decrypt(stored)))

    def _frame(self, row: dict[str, str | None]) -> str:
        self._last_logs.appendleft({column: row[column] for column in _LAST_LOG})
        attachment = json.loads(row["attachment"] or "{}") | {"src_isThread": False}
        if (thread := row["thread_id"]) and row["type"] == "1":
            attachment |= {"src_logId": int(thread), "src_isThread": True}
        sender = self.phone.names.get(row["user_id"] or "")
        return json.dumps(
            {
                "msg": row["message"],
                "room": self.phone.room_name(row["chat_id"]) or sender,
                "sender": sender,
                "json": row | {"attachment": json.dumps(attachment)},
            },
            ensure_ascii=False,
        )
