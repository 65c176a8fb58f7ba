"""The numbers and habits that default per bridge, and that an admin may change."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """One bot's limits. Times are seconds."""

    reply_length: int = 480
    """The characters of a model's reply that are sent."""
    markdown: bool = False
    wake_anywhere: bool = True
    """Whether a wake word counts anywhere in the first sentence, or only first."""
    room_rate: int = 3
    room_window: int = 30
    user_rate: int = 5
    user_window: int = 60
    duplicate_window: int = 8
    room_queue: int = 8
    total_queue: int = 24
    concurrency: int = 2
    timeout: int = 120
    ambient_timeout: int = 15
    circuit_failures: int = 3
    circuit_window: int = 300
    memory_turns: int = 4
    memory_time: int = 1800
    seen_images: int = 4
    seen_emoji: int = 12
    seen_stickers: int = 8
    max_age: int = 300
    """How old a message may be and still get a reply."""
