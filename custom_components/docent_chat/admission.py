"""Which messages may cost a model's time."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Hashable
import hashlib

from .limits import Limits
from .message import Message
from .text import fold

MAX_KEYS = 20_000


class Windows:
    """Sliding windows of recent events, by key. The idlest keys make room."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._events: OrderedDict[Hashable, list[float]] = OrderedDict()

    def count(self, key: Hashable, seconds: float) -> int:
        """Return how many events a key had within so many seconds."""
        if (events := self._events.get(key)) is None:
            return 0
        del events[: bisect_right(events, self._clock() - seconds)]
        return len(events)

    def add(self, key: Hashable) -> None:
        """Count an event."""
        self._events.setdefault(key, []).append(self._clock())
        self._events.move_to_end(key)
        if len(self._events) > MAX_KEYS:
            self._events.popitem(last=False)

    def take(self, key: Hashable, most: int, seconds: float) -> bool:
        """Count an event, unless the window is full."""
        if room := self.count(key, seconds) < most:
            self.add(key)
        return room


class Admission:
    """Duplicate suppression and the rate limits."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._windows = Windows(clock)

    def refusal(self, message: Message, text: str, limits: Limits) -> str | None:
        """Return why a message is turned away, or count it as admitted.

        A message that is turned away uses up nobody's allowance.
        """
        content = (fold(text), message.reply_to, [a.url for a in message.attachments])
        digest = hashlib.sha256(ascii(content).encode()).digest()
        said = (message.room_id, message.user_id, digest)
        checks: list[tuple[str, Hashable, int, int]] = [
            ("duplicate", said, 1, limits.duplicate_window),
            ("user_rate", message.user_id, limits.user_rate, limits.user_window),
            ("room_rate", message.room_id, limits.room_rate, limits.room_window),
        ]
        for reason, key, most, seconds in checks:
            if self._windows.count((reason, key), seconds) >= most:
                return reason
        for reason, key, _, _ in checks:
            self._windows.add((reason, key))
        return None
