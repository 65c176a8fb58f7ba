"""The names of rooms that are not listed, so that nobody has to hunt for an id."""

from .message import Message
from .storage import Storage

MAX_ROOMS = 200
MAX_NAME = 100

_MIGRATIONS = ["CREATE TABLE seen (id TEXT PRIMARY KEY, name TEXT NOT NULL)"]


class SeenRooms:
    """The unlisted rooms that appeared last."""

    def __init__(self, storage: Storage) -> None:
        self._database = storage.open("seen_rooms", _MIGRATIONS, synced=False)
        self.names: dict[str, str] = {}

    async def async_load(self) -> None:
        """Read what was saved."""
        self.names = dict(
            await self._database.async_load("SELECT id, name FROM seen ORDER BY rowid")
        )

    def note(self, message: Message) -> None:
        """Keep the id and name of a message's room."""
        known = self.names.pop(message.room_id, None)
        name = self.names[message.room_id] = message.room_name[:MAX_NAME] or known or ""
        if name != known:
            self._database.write(
                "REPLACE INTO seen VALUES (?, ?)", message.room_id, name
            )
        if len(self.names) > MAX_ROOMS:
            del self.names[oldest := next(iter(self.names))]
            self._database.write("DELETE FROM seen WHERE id = ?", oldest)
