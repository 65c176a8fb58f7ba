"""Slash commands: what a bot registers, and their three seconds to be acknowledged."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
import re
import secrets
import time
from typing import Any

from aiohttp import web

from .answers import ApiError, answer, checked_content, invalid_form
from .servers import BOT_ID, Json, Servers

ACKNOWLEDGE_WITHIN = 3.0
EPHEMERAL = 1 << 6
SUBCOMMAND, GROUP, ATTACHMENT = 1, 2, 11
REPLY, DEFER = 4, 5
MAX_KEPT = 1000

_NAME = re.compile(r"[-_\w]{1,32}")


@dataclass
class Interaction:
    """One use of a slash command, and what its user saw."""

    id: str
    room: str
    started: float = field(default_factory=time.monotonic)
    acknowledged: bool = False
    deferred: bool = False
    private: bool = False
    texts: list[str] = field(default_factory=list)


class Interactions:
    """An application's commands and their uses."""

    def __init__(self, servers: Servers, dispatch: Callable[[str, Json], None]) -> None:
        self.commands: list[Json] = []
        self._servers = servers
        self._dispatch = dispatch
        self._by_token: dict[str, Interaction] = {}

    def routes(self, api: str) -> list[web.RouteDef]:
        """Return its share of the API."""
        return [
            web.put(f"{api}/applications/{BOT_ID}/commands", self._register),
            web.post(f"{api}/interactions/{{id}}/{{token}}/callback", self._callback),
            web.post(f"{api}/webhooks/{BOT_ID}/{{token}}", self._follow_up),
        ]

    def use(
        self,
        room: str,
        user: str,
        path: str,
        values: Mapping[str, Any],
        locale: str = "en-US",
    ) -> Interaction:
        """Run a command, or raise KeyError if the client would not offer it.

        An attachment's value is a file's name and bytes.
        """
        servers = self._servers
        data: Json = {}
        offered, level = self.commands, data
        for name in path.split():
            found = {option["name"]: option for option in offered}[name]
            offered, inner = found.get("options", []), level
            inner["options"] = [level := {"name": name, "type": found["type"]}]
        kinds = {option["name"]: option["type"] for option in offered}
        if missing := {o["name"] for o in offered if o.get("required")} - {*values}:
            raise KeyError(min(missing))
        files, level["options"] = {}, []
        for name, given in values.items():
            value = given
            if kinds[name] == ATTACHMENT:
                file = servers.attachment(room, *given)
                files[value := file["id"]] = file
            level["options"].append({"name": name, "type": kinds[name], "value": value})
        if room not in servers.channels:
            servers.add_channel(room, f"room-{room}")
        channel, token = servers.channels[room], secrets.token_hex(16)
        used = self._by_token[token] = Interaction(servers.snowflake(), room)
        if len(self._by_token) > MAX_KEPT:
            del self._by_token[next(iter(self._by_token))]
        self._dispatch(
            "INTERACTION_CREATE",
            {
                "id": used.id,
                "application_id": BOT_ID,
                "type": 2,
                "version": 1,
                "token": token,
                "locale": locale,
                "channel": channel,
                "channel_id": room,
                "attachment_size_limit": 10 * 2**20,
                "data": data["options"][0] | {"resolved": {"attachments": files}},
            }
            | (servers.whereabouts(channel, user) or {"user": servers.user(user)}),
        )
        return used

    async def _register(self, request: web.Request) -> web.Response:
        commands = await request.json()
        _check(commands, 100)
        self.commands = [
            {**command, "id": self._servers.snowflake(), "application_id": BOT_ID}
            for command in commands
        ]
        return answer(self.commands)

    async def _callback(self, request: web.Request) -> web.Response:
        used, body = (
            self._by_token.get(request.match_info["token"]),
            await request.json(),
        )
        if used is None or time.monotonic() - used.started > ACKNOWLEDGE_WITHIN:
            raise ApiError(404, 10062, "Unknown interaction")
        if used.acknowledged:
            raise ApiError(400, 40060, "Interaction has already been acknowledged.")
        data = body.get("data") or {}
        used.acknowledged, used.deferred = True, body["type"] == DEFER
        used.private = bool(data.get("flags", 0) & EPHEMERAL)
        if body["type"] == REPLY:
            self._show(used, data)
        return answer({"interaction": {"id": used.id, "type": 2}})

    async def _follow_up(self, request: web.Request) -> web.Response:
        used, body = (
            self._by_token.get(request.match_info["token"]),
            await request.json(),
        )
        if used is None or not used.acknowledged:
            raise ApiError(404, 10015, "Unknown Webhook")
        # The first takes the place of the deferral. Later ones are private by request.
        if used.texts and not body.get("flags", 0) & EPHEMERAL:
            used.private = False
        return answer(self._show(used, body))

    def _show(self, used: Interaction, body: Json) -> Json:
        used.texts.append(text := checked_content(body.get("content")))
        if not used.private:
            return self._servers.post(used.room, BOT_ID, text, type=20)
        author = self._servers.user(BOT_ID)
        shown = {"id": self._servers.snowflake(), "channel_id": used.room, "type": 20}
        return {**shown, "author": author, "content": text, "flags": EPHEMERAL}


def _check(options: list[Json], most: int) -> None:
    names = [option["name"] for option in options]
    optional = [not option.get("required") for option in options]
    nested = {option["type"] in (SUBCOMMAND, GROUP) for option in options}
    if len({*names}) < len(names) or len(names) > most or len(nested) > 1:
        raise invalid_form()
    if optional != sorted(optional):
        raise invalid_form()
    for option in options:
        texts = [option["description"], *option["description_localizations"].values()]
        if not _NAME.fullmatch(name := option["name"]) or name != name.lower():
            raise invalid_form()
        if not all(1 <= len(text) <= 100 for text in texts):
            raise invalid_form()
        _check(option.get("options", []), 25)
