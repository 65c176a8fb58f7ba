"""The last few turns of each user in each room. Nobody else's words enter them."""

from dataclasses import dataclass, field, replace
import json
import time
from typing import Any, Self, override

from custom_components.docent.ask import Exchange

from .bot import Bot
from .feature import Feature
from .request import Erasure, Prompt, Turn

MAX_CONVERSATIONS = 512
MAX_BYTES = 2**20

_MIGRATIONS = [
    """CREATE TABLE turns (
        id TEXT PRIMARY KEY, room TEXT NOT NULL, server TEXT, user TEXT NOT NULL,
        at REAL NOT NULL, said TEXT NOT NULL, answered TEXT NOT NULL
    )""",
    "ALTER TABLE turns ADD COLUMN sources TEXT NOT NULL DEFAULT '[]'",
]


@dataclass(frozen=True, slots=True)
class _Kept:
    id: str
    room_id: str
    server_id: str | None
    user_id: str
    at: float
    said: str = field(repr=False)
    answered: str = field(repr=False)
    sources: tuple[str, ...]

    @classmethod
    def read(cls, *row: Any) -> Self:
        kept = cls(*row)
        return replace(kept, sources=tuple(json.loads(row[-1])))

    @property
    def size(self) -> int:
        return len(self.said.encode()) + len(self.answered.encode())


class ShortMemory(Feature):
    """Confirmed turns by room and user. The idlest conversation makes room."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._database = bot.storage.open(
            "short_memory",
            _MIGRATIONS,
            synced=False,
            in_step_with=bot.outbox.ledger.database,
        )
        self._conversations: dict[tuple[str, str], list[_Kept]] = {}
        self._size = 0

    @property
    def counts(self) -> tuple[int, int]:
        """Return how many conversations and turns are kept."""
        return len(self._conversations), sum(map(len, self._conversations.values()))

    @override
    async def async_start(self) -> None:
        for kept in await self._database.async_parse(
            _Kept.read, "SELECT * FROM turns ORDER BY rowid"
        ):
            self._add(kept)
        await self.async_expire()

    @override
    async def async_prepare(self, prompt: Prompt) -> None:
        message, oldest = prompt.request.message, self._oldest()
        turns = self._conversations.get((message.room_id, message.user_id), [])
        most = self.bot.settings.limits.memory_turns
        for kept in turns[max(len(turns) - most, 0) :]:
            if kept.at > oldest:
                prompt.history.append(Exchange(kept.said, kept.answered))
                prompt.request.sources.update(kept.sources)

    @override
    def confirmed(self, turn: Turn) -> None:
        self.keep(turn, time.time())

    def keep(self, turn: Turn, at: float) -> bool:
        """Add a conversation's latest turn, unless it is too old or already there."""
        turns = self._conversations.get((turn.room_id, turn.user_id), [])
        if at <= self._oldest() or any(kept.id == turn.trace_id for kept in turns):
            return False
        place = (turn.room_id, turn.server_id, turn.user_id)
        # Providers refuse an empty turn, which a picture alone would leave.
        words = (turn.said or "…", turn.answered)
        row = (turn.trace_id, *place, at, *words, json.dumps(turn.sources))
        self._database.write("REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)
        self._add(_Kept.read(*row))
        return True

    @override
    async def async_expire(self) -> None:
        oldest = self._oldest()
        self._drop([kept for kept in self._all() if kept.at <= oldest])

    @override
    async def async_erase(self, erasure: Erasure) -> None:
        self._drop(
            [kept for kept in self._all() if erasure.reaches(kept, kept.sources)]
        )
        await self._database.async_execute(
            "DELETE FROM turns WHERE user IS coalesce(?, user)"
            " AND room IS coalesce(?, room) AND server IS coalesce(?, server)",
            *(erasure.user_id, erasure.room_id, erasure.server_id),
        )

    def _oldest(self) -> float:
        return time.time() - self.bot.settings.limits.memory_time

    def _all(self) -> list[_Kept]:
        return [kept for turns in self._conversations.values() for kept in turns]

    def _add(self, kept: _Kept) -> None:
        key = (kept.room_id, kept.user_id)
        turns = self._conversations[key] = [*self._conversations.pop(key, ()), kept]
        self._size += kept.size
        self._drop(turns[: max(len(turns) - self.bot.settings.limits.memory_turns, 0)])
        while len(self._conversations) > MAX_CONVERSATIONS or self._size > MAX_BYTES:
            self._drop(list(next(iter(self._conversations.values()))))

    def _drop(self, dropped: list[_Kept]) -> None:
        for kept in dropped:
            turns = self._conversations[key := (kept.room_id, kept.user_id)]
            turns.remove(kept)
            if not turns:
                del self._conversations[key]
            self._size -= kept.size
            self._database.write("DELETE FROM turns WHERE id = ?", kept.id)
