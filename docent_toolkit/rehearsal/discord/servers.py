"""Servers, channels, members and messages, as the API shows them."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
import mimetypes
from pathlib import Path
import re
import time
from typing import Any

type Json = dict[str, Any]

BOT_ID = "900000000000000001"
SERVER_ID = "800000000000000001"
EPOCH = 1420070400
HISTORY = 1000
LINK_LIFE = 24 * 3600

TEXT_CHANNEL, DIRECT_CHANNEL, PUBLIC_THREAD, PRIVATE_THREAD = 0, 1, 11, 12
MANAGE_SERVER, VIEW_CHANNEL = 1 << 5, 1 << 10
# View, send, attach, read history and send in threads.
USUAL_PERMISSIONS = VIEW_CHANNEL | 1 << 11 | 1 << 15 | 1 << 16 | 1 << 38


@dataclass
class Server:
    """A guild. Its managers' role has the id after its own."""

    id: str
    name: str
    members: set[str] = field(default_factory=lambda: {BOT_ID})
    managers: set[str] = field(default_factory=set)
    emoji: list[Json] = field(default_factory=list)

    @property
    def manager_role(self) -> str:
        """Return the id of the role that may manage the server."""
        return str(int(self.id) + 1)


class Servers:
    """Everything that the bot's account can see."""

    def __init__(self, folder: Path, dispatch: Callable[[str, Json], None]) -> None:
        self.folder = folder
        self.media_url = ""
        self.servers = {SERVER_ID: Server(SERVER_ID, "Example venue")}
        self.channels: dict[str, Json] = {}
        self.thread_members = defaultdict[str, set[str]](set)
        self.messages = defaultdict[str, deque[Json]](lambda: deque(maxlen=HISTORY))
        self.names = {BOT_ID: "Docent"}
        self.bots = {BOT_ID}
        self.media: dict[str, Path] = {}
        self._dispatch = dispatch
        self._last_id = 0

    def snowflake(self, age: float = 0) -> str:
        """Return a new id, which holds the time at which it was made."""
        now = int((time.time() - EPOCH) * 1000) << 22
        self._last_id = max(self._last_id + 1, now)
        return str(self._last_id - (int(age * 1000) << 22))

    def add_server(self, server_id: str, name: str) -> None:
        """Invite the bot to another server."""
        server = self.servers[server_id] = Server(server_id, name)
        self._dispatch("GUILD_CREATE", self.guild(server))

    def add_channel(
        self,
        channel_id: str,
        name: str,
        server_id: str = SERVER_ID,
        hidden_from: Iterable[str] = (),
    ) -> None:
        """Create a text channel."""
        denied = {"type": 1, "allow": "0", "deny": str(VIEW_CHANNEL)}
        self.channels[channel_id] = channel = {
            "id": channel_id,
            "type": TEXT_CHANNEL,
            "guild_id": server_id,
            "name": name,
            "position": len(self.channels),
            "permission_overwrites": [{"id": user, **denied} for user in hidden_from],
        }
        self._dispatch("CHANNEL_CREATE", channel)

    def add_thread(self, thread_id: str, parent_id: str, private: bool = False) -> None:
        """Start a thread in a channel."""
        self.channels[thread_id] = thread = {
            "id": thread_id,
            "type": PRIVATE_THREAD if private else PUBLIC_THREAD,
            "guild_id": self.channels[parent_id]["guild_id"],
            "parent_id": parent_id,
            "owner_id": BOT_ID,
            "name": f"Thread {thread_id}",
            "message_count": 0,
            "member_count": 0,
            "thread_metadata": {
                "archived": False,
                "auto_archive_duration": 1440,
                "archive_timestamp": timestamp(time.time()),
            },
        }
        self._dispatch("THREAD_CREATE", {**thread, "newly_created": True})

    def add_direct(self, channel_id: str, user_id: str) -> None:
        """Open someone's direct messages with the bot, which is not told."""
        self.channels[channel_id] = {
            "id": channel_id,
            "type": DIRECT_CHANNEL,
            "recipients": [self.user(user_id)],
        }

    def add_emoji(self, name: str, data: bytes, server_id: str | None = None) -> Json:
        """Store a custom emoji, and give it to a server if one is named."""
        emoji = {"id": self.snowflake(), "name": name, "animated": False}
        self.store(f"/emojis/{emoji['id']}.png", data)
        if server_id:
            (owned := self.servers[server_id].emoji).append(emoji)
            update = {"guild_id": server_id, "emojis": owned}
            self._dispatch("GUILD_EMOJIS_UPDATE", update)
        return emoji

    def sticker(self, name: str, data: bytes, lottie: bool = False) -> Json:
        """Store a sticker, and return it as a message carries it."""
        item = {"id": self.snowflake(), "name": name, "format_type": 3 if lottie else 1}
        self.store(f"/stickers/{item['id']}.{'json' if lottie else 'png'}", data)
        return item

    def attachment(self, channel_id: str, name: str, data: bytes) -> Json:
        """Store a file, and return it with its signed, expiring address."""
        attachment_id, name = (
            self.snowflake(),
            re.sub(r"[^\w.-]", "_", name, flags=re.ASCII),
        )
        self.store(path := f"/attachments/{channel_id}/{attachment_id}/{name}", data)
        url = f"{self.media_url}{path}?ex={int(time.time()) + LINK_LIFE:x}&is=0&hm=0&"
        mime_type = mimetypes.guess_type(name)[0]
        return {
            "id": attachment_id,
            "filename": name,
            "size": len(data),
            "url": url,
            "proxy_url": url,
        } | ({"content_type": mime_type} if mime_type else {})

    def store(self, path: str, data: bytes) -> None:
        """Put a file on the media host."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.media[path] = self.folder / path.strip("/").replace("/", "-")
        self.media[path].write_bytes(data)

    def post(
        self,
        channel_id: str,
        user_id: str,
        text: str,
        *,
        attachments: Sequence[Json] = (),
        stickers: Sequence[Json] = (),
        reply_to: str | None = None,
        ping: bool = True,
        age: float = 0,
        **fields: Any,
    ) -> Json:
        """Show a message. A channel that does not exist yet is made for it."""
        if channel_id not in self.channels:
            self.add_channel(channel_id, f"room-{channel_id}")
        channel = self.channels[channel_id]
        quoted = self.find(channel_id, reply_to)
        mentioned = {*re.findall(r"<@!?(\d+)>", text)}
        if quoted and ping:
            mentioned.add(quoted["author"]["id"])
        message = {
            "id": self.snowflake(age),
            "type": 19 if quoted else 0,
            "channel_id": channel_id,
            "author": self.user(user_id),
            "content": text,
            "timestamp": timestamp(time.time() - age),
            "mentions": list(map(self.user, mentioned)),
            "mention_roles": re.findall(r"<@&(\d+)>", text),
            "attachments": list(attachments),
            "sticker_items": list(stickers),
            "embeds": [],
            **fields,
        }
        if quoted:
            place = {"message_id": reply_to, "channel_id": channel_id}
            message["message_reference"] = {"type": 0, **place}
            message["referenced_message"] = {**quoted, "referenced_message": None}
        self.messages[channel_id].append(message)
        channel["last_message_id"] = message["id"]
        self.thread_members[channel_id].add(user_id)
        # Only the gateway adds the server and the author's membership.
        self._dispatch("MESSAGE_CREATE", message | self.whereabouts(channel, user_id))
        return message

    def edit(self, channel_id: str, message_id: str, **fields: Any) -> None:
        """Change a message's fields, such as its `content`."""
        if message := self.find(channel_id, message_id):
            message.update(fields, edited_timestamp=timestamp(time.time()))
            where = self.whereabouts(self.channels[channel_id], message["author"]["id"])
            self._dispatch("MESSAGE_UPDATE", message | where)

    def delete(self, channel_id: str, *message_ids: str) -> None:
        """Delete one message, or several at once as a moderator can."""
        for message_id in message_ids:
            if message := self.find(channel_id, message_id):
                self.messages[channel_id].remove(message)
        where = {"channel_id": channel_id}
        if server_id := self.channels[channel_id].get("guild_id"):
            where["guild_id"] = server_id
        if len(message_ids) == 1:
            self._dispatch("MESSAGE_DELETE", where | {"id": message_ids[0]})
        else:
            self._dispatch("MESSAGE_DELETE_BULK", where | {"ids": message_ids})

    def find(self, channel_id: str, message_id: str | None) -> Json | None:
        """Return a message of a channel."""
        kept = reversed(self.messages[channel_id]) if message_id else ()
        return next((message for message in kept if message["id"] == message_id), None)

    def user(self, user_id: str) -> Json:
        """Return an account."""
        return {
            "id": user_id,
            "username": f"user{user_id}",
            "global_name": self.names.get(user_id, f"User {user_id}"),
            "discriminator": "0",
            "avatar": None,
            "bot": user_id in self.bots,
        }

    def member(self, server: Server, user_id: str) -> Json:
        """Return someone as a member of a server, which they join if need be."""
        server.members.add(user_id)
        return {
            "user": self.user(user_id),
            "roles": [server.manager_role] if user_id in server.managers else [],
            "joined_at": timestamp(EPOCH),
            "flags": 0,
        }

    def whereabouts(self, channel: Json, user_id: str) -> Json:
        """Return the server and member that go with something done in a channel."""
        if (server := self.servers.get(channel.get("guild_id", ""))) is None:
            return {}
        return {"guild_id": server.id, "member": self.member(server, user_id)}

    def guild(self, server: Server) -> Json:
        """Return a server as the gateway announces it."""
        own = [c for c in self.channels.values() if c.get("guild_id") == server.id]
        roles = {
            server.id: ("@everyone", USUAL_PERMISSIONS),
            server.manager_role: ("Managers", MANAGE_SERVER),
        }
        return {
            "id": server.id,
            "name": server.name,
            "unavailable": False,
            "member_count": len(server.members),
            "roles": [
                {"id": key, "name": name, "permissions": str(bits), "colors": {}}
                for key, (name, bits) in roles.items()
            ],
            "channels": [c for c in own if c["type"] == TEXT_CHANNEL],
            "threads": [c for c in own if c["type"] != TEXT_CHANNEL],
            "members": [self.member(server, BOT_ID)],
            "emojis": server.emoji,
        }


def timestamp(seconds: float) -> str:
    """Return a time as the API writes it."""
    return datetime.fromtimestamp(seconds, UTC).isoformat()
