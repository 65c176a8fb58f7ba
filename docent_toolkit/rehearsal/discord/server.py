"""The REST API, with the gateway and the media host on the same port."""

import base64
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
import json
from pathlib import Path
import time

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from .. import async_serve
from .answers import ApiError, Bucket, answer, checked_content, invalid_form, too_many
from .gateway import MEMBERS, MESSAGE_CONTENT, Gateway
from .interactions import Interactions
from .servers import BOT_ID, Json, Servers

API = "/api/v10"
MAX_FILE = 10 * 2**20
MAX_EMOJI = 256 * 2**10
MAX_CALLS = 10_000

_APPLICATION_FLAGS = {MEMBERS: 1 << 15, MESSAGE_CONTENT: 1 << 19}


@dataclass(frozen=True)
class Sent:
    """A message that the bot sent."""

    id: str
    t: float
    room: str
    text: str
    files: list[str]
    reply_to: str | None
    may_ping: list[str]
    """The kinds of mention that would notify: `users`, `roles`, `everyone`."""


class Discord:
    """One application and its bot."""

    def __init__(self, folder: Path, token: str) -> None:
        self.token = token
        self.url = ""
        self.gateway = Gateway(lambda: self.token, self._opening)
        self.servers = Servers(folder, self.gateway.dispatch)
        self.interactions = Interactions(self.servers, self.gateway.dispatch)
        self.sent: list[Sent] = []
        self.calls = deque[tuple[str, str]](maxlen=MAX_CALLS)
        """The method and path of the latest requests."""
        self.limited = True
        self.channel_limit = Bucket(5, 5.0)
        self.global_limit = Bucket(50, 1.0)
        self.faults: list[int] = []
        """Statuses for the next sends. A 502 comes after the message was shown."""
        self.shows_history = True
        """Whether the bot has the Read Message History permission."""
        self._nonces: dict[str, Json] = {}

    @asynccontextmanager
    async def async_running(self, port: int = 0) -> AsyncIterator[None]:
        """Serve on loopback."""
        app = web.Application(middlewares=[self._guard], client_max_size=3 * MAX_FILE)
        channel = f"{API}/channels/{{channel}}"
        app.add_routes(
            [
                web.get("/", self.gateway.async_handle),
                web.get(f"{API}/users/@me", self._account),
                web.get(f"{API}/oauth2/applications/@me", self._application),
                web.post(f"{channel}/messages", self._send),
                web.get(f"{channel}/messages", self._history),
                web.get(f"{channel}/messages/{{message}}", self._message),
                web.post(f"{channel}/typing", self._typing),
                web.get(f"{channel}/thread-members", self._thread_members),
                web.get(f"{API}/guilds/{{server}}/members", self._members),
                web.post(f"{API}/applications/{BOT_ID}/emojis", self._add_emoji),
                *self.interactions.routes(API),
                web.get("/{kind:attachments|emojis|stickers}/{rest:.+}", self._media),
            ]
        )
        async with async_serve(app, port) as self.url:
            self.servers.media_url = self.url
            try:
                yield
            finally:
                await self.gateway.async_disconnect()

    def _opening(self) -> tuple[Json, list[Json]]:
        ready = {
            "v": 10,
            "user": self.servers.user(BOT_ID),
            "resume_gateway_url": str(URL(self.url).with_scheme("ws")),
            "application": {"id": BOT_ID, "flags": self._flags()},
        }
        return ready, list(map(self.servers.guild, self.servers.servers.values()))

    def _flags(self) -> int:
        approved = self.gateway.approved
        return sum(
            bit for intent, bit in _APPLICATION_FLAGS.items() if approved & intent
        )

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Handler
    ) -> web.StreamResponse:
        self.calls.append((request.method, request.path.removeprefix(API)))
        # An interaction's token stands in for the bot's, outside the global limit.
        if request.path.startswith(API) and "token" not in request.match_info:
            if request.headers.get("Authorization") != f"Bot {self.token}":
                return answer({"code": 0, "message": "401: Unauthorized"}, 401)
            remaining, seconds = self.global_limit.take()
            if self.limited and remaining < 0:
                return too_many(seconds, everywhere=True)
        try:
            return await handler(request)
        except ApiError as err:
            return err.response

    def _channel(self, request: web.Request) -> str:
        if (channel_id := request.match_info["channel"]) not in self.servers.channels:
            raise ApiError(404, 10003, "Unknown Channel")
        return channel_id

    async def _account(self, request: web.Request) -> web.Response:
        return answer(self.servers.user(BOT_ID))

    async def _application(self, request: web.Request) -> web.Response:
        return answer(
            {
                "id": BOT_ID,
                "name": self.servers.names[BOT_ID],
                "description": "",
                "icon": None,
                "bot_public": False,
                "bot_require_code_grant": False,
                "owner": self.servers.user("1"),
                "verify_key": "0" * 64,
                "flags": self._flags(),
            }
        )

    async def _send(self, request: web.Request) -> web.Response:
        channel_id, fault = self._channel(request), self.faults and self.faults.pop(0)
        headers = {}
        if self.limited:
            remaining, seconds = self.channel_limit.take(channel_id)
            if remaining < 0:
                return too_many(seconds)
            headers = self.channel_limit.headers(remaining, seconds)
        if fault == 429:
            return too_many(0.01)
        if fault == 403:
            raise ApiError(403, 50013, "Missing Permissions")
        body, files = await _async_read_message(request)
        nonce = body["nonce"] if body.get("enforce_nonce") else ""
        message = self._nonces.get(nonce) or self._show(channel_id, body, files)
        if nonce:
            self._nonces[nonce] = message
            if len(self._nonces) > MAX_CALLS:
                del self._nonces[next(iter(self._nonces))]
        return answer({}, fault) if fault else answer(message, 200, **headers)

    def _show(self, channel_id: str, body: Json, files: dict[str, bytes]) -> Json:
        servers = self.servers
        text = checked_content(body.get("content"), bool(files))
        if any(len(data) > MAX_FILE for data in files.values()):
            raise ApiError(413, 40005, "Request entity too large")
        reply_to = None
        if reference := body.get("message_reference"):
            if not self.shows_history:
                raise ApiError(400, 160002, "Cannot reply without reading history")
            if servers.find(channel_id, str(reference["message_id"])):
                reply_to = str(reference["message_id"])
            elif reference.get("fail_if_not_exists", True):
                raise invalid_form()
        attachments = [servers.attachment(channel_id, *file) for file in files.items()]
        message = servers.post(
            channel_id, BOT_ID, text, attachments=attachments, reply_to=reply_to
        )
        paths = [str(servers.media[URL(file["url"]).path]) for file in attachments]
        allowed = body.get(
            "allowed_mentions", {"parse": ["users", "roles", "everyone"]}
        )
        self.sent.append(
            Sent(
                *(message["id"], time.time(), channel_id, text, paths, reply_to),
                may_ping=allowed.get("parse", []),
            )
        )
        return message

    async def _history(self, request: web.Request) -> web.Response:
        kept, query = self.servers.messages[self._channel(request)], request.query
        if not 1 <= (limit := int(query.get("limit", 50))) <= 100:
            raise invalid_form()
        after, before = int(query.get("after", 0)), int(query.get("before", 2**63))
        found = [
            m for m in kept if self.shows_history and after < int(m["id"]) < before
        ]
        found.sort(key=lambda message: int(message["id"]))
        return answer((found[:limit] if "after" in query else found[-limit:])[::-1])

    async def _message(self, request: web.Request) -> web.Response:
        if not self.shows_history:
            raise ApiError(403, 50001, "Missing Access")
        found = self.servers.find(self._channel(request), request.match_info["message"])
        if found is None:
            raise ApiError(404, 10008, "Unknown Message")
        return answer(found)

    async def _typing(self, request: web.Request) -> web.Response:
        self._channel(request)
        return web.Response(status=204)

    async def _thread_members(self, request: web.Request) -> web.Response:
        thread_id = self._channel(request)
        joined = {"id": thread_id, "join_timestamp": None, "flags": 0}
        members = self.servers.thread_members[thread_id]
        return answer([{**joined, "user_id": user} for user in members])

    async def _members(self, request: web.Request) -> web.Response:
        if not self.gateway.approved & MEMBERS:
            raise ApiError(403, 50001, "Missing Access")
        server = self.servers.servers[request.match_info["server"]]
        after, limit = int(request.query.get("after", 0)), int(request.query["limit"])
        users = sorted((user for user in server.members if int(user) > after), key=int)
        return answer([self.servers.member(server, user) for user in users[:limit]])

    async def _add_emoji(self, request: web.Request) -> web.Response:
        body = await request.json()
        if len(data := base64.b64decode(body["image"].partition(",")[2])) > MAX_EMOJI:
            raise invalid_form()
        return answer(self.servers.add_emoji(body["name"], data), 201)

    async def _media(self, request: web.Request) -> web.StreamResponse:
        signed = request.match_info["kind"] == "attachments"
        if (path := self.servers.media.get(request.path)) is None or (
            signed and int(request.query.get("ex", "0"), 16) < time.time()
        ):
            raise web.HTTPNotFound(text="This content is no longer available.")
        return web.FileResponse(path)


async def _async_read_message(request: web.Request) -> tuple[Json, dict[str, bytes]]:
    if request.content_type == "application/json":
        return await request.json(), {}
    form, files = await request.post(), {}
    for part in form.values():
        if isinstance(part, web.FileField):
            with part.file:
                files[part.filename] = part.file.read()
    return json.loads(str(form["payload_json"])), files
