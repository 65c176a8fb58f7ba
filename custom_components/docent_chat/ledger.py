"""The outbox's file: deliveries, and the bot's place in the platform's stream."""

import asyncio
from sqlite3 import Connection

from .delivery import Delivery
from .storage import Storage

_ADVANCE = "REPLACE INTO cursor VALUES (1, ?)"
# An update keeps the row's number, which is the order of the queue.
_SAVE = (
    "INSERT INTO deliveries VALUES (?, ?)"
    " ON CONFLICT DO UPDATE SET body = excluded.body"
)
_MIGRATIONS = [
    """CREATE TABLE deliveries (key TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE cursor (one INTEGER PRIMARY KEY, place TEXT NOT NULL)"""
]


class Ledger:
    """What keeps a restart from answering or sending anything again."""

    def __init__(self, storage: Storage) -> None:
        self.database = storage.open("outbox", _MIGRATIONS, synced=False)
        self.cursor: str | None = None

    async def async_load(self) -> list[Delivery]:
        """Read the place, and return the deliveries in order."""
        if rows := await self.database.async_load("SELECT place FROM cursor"):
            self.cursor = rows[0][0]
        return await self.database.async_parse(
            Delivery.load, "SELECT body FROM deliveries ORDER BY rowid"
        )

    def advance(self, cursor: str) -> None:
        """Keep the place that the next run starts from."""
        self.cursor = cursor
        self.database.write(_ADVANCE, cursor)

    def save(self, delivery: Delivery) -> None:
        """Keep a delivery's present state."""
        self.database.write(_SAVE, delivery.key, delivery.dump())

    def delete(self, delivery: Delivery) -> None:
        """Forget a delivery."""
        self.database.write("DELETE FROM deliveries WHERE key = ?", delivery.key)

    async def async_commit(self, delivery: Delivery | None = None) -> None:
        """Return once the place and a delivery are on disk, or raise StorageError."""
        # The bridge moves the place on just after it has passed on the message.
        await asyncio.sleep(0)
        cursor, body = self.cursor, delivery.dump() if delivery else None

        def commit(database: Connection) -> None:
            if cursor:
                database.execute(_ADVANCE, (cursor,))
            if delivery:
                database.execute(_SAVE, (delivery.key, body))

        await self.database.async_run(commit)
        if delivery and delivery.keyed:
            # This syncs the file, so that a key outlives a power cut too.
            await self.database.async_scrub()
