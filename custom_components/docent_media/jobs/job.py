"""One request for a skill, as it is kept on disk."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from custom_components.docent_chat.phrase import Language
from custom_components.docent_chat.switchboard import Permit

TEXTS, FILE = "texts", "file"
"""The keys of a job's data that hold its result."""


class State(StrEnum):
    """Where a job stands."""

    WAITING = "waiting"
    WORKING = "working"
    SENDING = "sending"
    UNDELIVERED = "undelivered"
    """The platform has not shown the result. Only its requester has it sent again."""
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.WAITING, State.WORKING, State.SENDING)
OPEN = (*ACTIVE, State.UNDELIVERED)
"""The states in which a job may have files."""


@dataclass(slots=True, kw_only=True, eq=False)
class Job:
    """Everything but `data` is ids, codes and times."""

    id: str
    skill: str
    listed_id: str
    """The listed room whose switches apply."""
    room_id: str
    server_id: str | None
    thread_id: str | None
    message_id: str
    user_id: str
    poster_id: str | None
    """Who posted the file that it works on."""
    language: Language
    permits: list[Permit]
    digest: str
    """The same for two requests that ask for the same thing."""
    created: float
    changed: float
    expires: float
    state: State = State.WAITING
    reason: str = ""
    starts: int = 0
    spending: bool = False
    """Whether a paid step has begun and its outcome is not stored yet."""
    sends: int = 0
    skipped: int = 0
    """How many parts had shown before the latest send."""
    message_ids: list[str] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict, repr=False)
    """The order, finished steps and the result, as JSON. It is stored encrypted."""
    progress: str = ""
