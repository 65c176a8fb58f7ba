"""KakaoTalk on the phone: its database, its media host, and what the account sent."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
import json
from pathlib import Path
import secrets
import sqlite3
import time
from typing import Any

ACCOUNT_ID = "400000001"
# Real ids are above 2**53, where a float loses digits.
FIRST_LOG_ID = 3_530_028_521_861_085_001
LINK_LIFE = 14 * 86400

_SCHEMA = """
CREATE TABLE IF NOT EXISTS chat_logs (
    _id INTEGER PRIMARY KEY AUTOINCREMENT, id INTEGER, type INTEGER, chat_id INTEGER,
    thread_id INTEGER, user_id INTEGER, message TEXT, attachment TEXT,
    created_at INTEGER, deleted_at INTEGER DEFAULT 0, client_message_id INTEGER,
    prev_id INTEGER DEFAULT 0, referer INTEGER DEFAULT 0, supplement TEXT, v TEXT
);
CREATE TABLE IF NOT EXISTS chat_rooms (
    id INTEGER PRIMARY KEY, type TEXT, link_id INTEGER, private_meta TEXT
);
ATTACH ':memory:' AS db2;
CREATE TABLE db2.open_link (id INTEGER PRIMARY KEY, name TEXT);
PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;
"""
_TYPES = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".webp"), 2),
    ".mp4": 3,
    ".ogg": 5,
}


@dataclass(frozen=True)
class Sent:
    """A message that the bot's account sent, as the room saw it."""

    t: float
    id: str
    room: str
    text: str
    files: Sequence[str] = ()
    thread: str | None = None


def _cipher(data: bytes, user_id: object) -> bytes:
    """Stand in for KakaoTalk's cipher, whose key also depends on the sender."""
    key = sum(str(user_id).encode()) % 255 + 1
    return bytes(byte ^ key for byte in data)


def _encrypt(text: str, user_id: str) -> str:
    if text in ("", "{}"):
        return text
    return base64.b64encode(_cipher(text.encode(errors="replace"), user_id)).decode()


def decrypt(row: Mapping[str, str | None]) -> dict[str, str | None]:
    """Return a row as Iris does: readable only if `v` and `user_id` came with it."""
    clear = dict(row)
    for column in ("message", "attachment"):
        if row.get("v") and (text := row.get(column)) and text != "{}":
            data = _cipher(base64.b64decode(text), row.get("user_id", ACCOUNT_ID))
            clear[column] = data.decode(errors="replace")
    return clear


class Phone:
    """What stays when Iris stops."""

    def __init__(self, folder: Path) -> None:
        self.media = folder / "media"
        self.media.mkdir(parents=True, exist_ok=True)
        self.media_origin = ""
        self.sent: list[Sent] = []
        self.names: dict[str, str] = {}
        """Display names by user id."""
        self.on_row: Callable[[], None] = lambda: None
        self._database = sqlite3.connect(folder / "KakaoTalk.db", autocommit=True)
        self._database.executescript(_SCHEMA)

    def close(self) -> None:
        """Close the database."""
        self._database.close()

    def query(self, sql: str, *bind: object) -> list[dict[str, str | None]]:
        """Run any statement, and return its rows with every value as text."""
        cursor = self._database.execute(sql, bind)
        names = [column[0] for column in cursor.description or ()]
        return [
            {n: None if v is None else str(v) for n, v in zip(names, row, strict=True)}
            for row in cursor
        ]

    def last_row(self) -> int:
        """Return the number of the newest row."""
        return int(self.query("SELECT max(_id) AS n FROM chat_logs")[0]["n"] or 0)

    def name_room(self, room: str, name: str) -> None:
        """Give a room its title."""
        meta = json.dumps({"name": name})
        self.query("REPLACE INTO chat_rooms VALUES (?, 'OM', NULL, ?)", room, meta)

    def room_name(self, room: str | None) -> str | None:
        """Return a room's title, if it has one."""
        rows = self.query("SELECT private_meta FROM chat_rooms WHERE id = ?", room)
        return json.loads(rows[0]["private_meta"] or "{}")["name"] if rows else None

    def say(
        self,
        room: str,
        user: str,
        text: str,
        *,
        kind: int = 1,
        attachment: Mapping[str, Any] | None = None,
        reply_to: str | None = None,
        thread: str | None = None,
        age: float = 0,
        origin: str = "MSG",
    ) -> str:
        """Add a row, and return its log id."""
        body = dict(attachment or {})
        if reply_to:
            kind, body = 26, body | {"src_logId": int(reply_to), "src_type": 1}
        mine = user == ACCOUNT_ID
        about = {"origin": "WRITE" if mine else origin, "isMine": mine, "enc": 31}
        log_id = FIRST_LOG_ID + time.time_ns() // 1000 + self.last_row()
        self.query(
            "INSERT INTO chat_logs (id, type, chat_id, thread_id, user_id, message,"
            " attachment, created_at, v) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(log_id, kind, room, thread, user, _encrypt(text, user)),
            _encrypt(json.dumps(body), user),
            int(time.time() - age),
            json.dumps(about, separators=(",", ":")),
        )
        self.on_row()
        return str(log_id)

    def share(self, room: str, user: str, name: str, data: bytes, **claims: Any) -> str:
        """Add a photo, video, voice note (`.ogg`) or file, by its name's ending."""
        suffix = Path(name).suffix.lower()
        path = self.media / f"{secrets.token_hex(8)}{suffix}"
        path.write_bytes(data)
        kind = _TYPES.get(suffix, 18)
        attachment = {
            "url": f"{self.media_origin}/media/{path.name}?signature={path.stem}",
            "s": len(data),
            "expire": int(time.time() + LINK_LIFE) * 1000,
        } | ({"name": name, "size": len(data)} if kind == 18 else {})
        label = {2: "사진", 3: "동영상", 5: "음성메시지"}.get(kind, name)
        log_id = self.say(room, user, label, kind=kind, attachment=attachment | claims)
        if user == ACCOUNT_ID:
            self.sent.append(Sent(time.time(), log_id, room, "", [str(path)]))
        return log_id

    def send(self, room: str, text: str, thread: str | None) -> None:
        """Say something as the bot's account."""
        log_id = self.say(room, ACCOUNT_ID, text, thread=thread)
        self.sent.append(Sent(time.time(), log_id, room, text, thread=thread))
