"""What happened lately and why, in a ring in RAM. It holds names, codes and numbers.

Members note their own events here. It does not listen to the broker, where anyone
could claim that a robot had done something.
"""

from collections import deque
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import count
import json
import logging
import time
from typing import Any

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.singleton import singleton
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN

_LOGGER = logging.getLogger(__name__)

LENGTH = 300

type Value = str | float | None


class Level(StrEnum):
    """How an event went."""

    INFO = auto()
    GOOD = auto()
    WARNING = auto()
    ALARM = auto()


@dataclass
class Tail:
    """The notes, oldest first, each with the visit that it must not outlast."""

    notes: deque[tuple[str | None, dict[str, Any]]] = field(
        default_factory=lambda: deque(maxlen=LENGTH)
    )
    ids: count[int] = field(default_factory=count)


_TAIL: HassKey[Tail] = HassKey(f"{DOMAIN}_tail")


@singleton(_TAIL)
@callback
def _async_tail(hass: HomeAssistant) -> Tail:
    return Tail()


@callback
def async_note(
    hass: HomeAssistant,
    event: str,
    level: Level,
    /,
    session_id: str | None = None,
    **values: Value,
) -> None:
    """Add a note. One that is about no visit is also logged, as a line of logfmt."""
    tail, stated = _async_tail(hass), {k: v for k, v in values.items() if v is not None}
    note = {"id": next(tail.ids), "t": time.time(), "event": event, "level": level}
    tail.notes.append((session_id, {**note, "values": stated}))
    if session_id is None and _LOGGER.isEnabledFor(logging.INFO):
        pairs = (f" {k}={json.dumps(v, ensure_ascii=False)}" for k, v in stated.items())
        _LOGGER.info("event=%s%s", event, "".join(pairs))


@callback
def async_forget_visit(hass: HomeAssistant, session_id: str) -> None:
    """Drop the notes about a visit."""
    tail = _async_tail(hass)
    tail.notes = deque((n for n in tail.notes if n[0] != session_id), LENGTH)


@callback
def async_read_tail(hass: HomeAssistant) -> list[dict[str, Any]]:
    """Return the notes, newest first."""
    return [note for _, note in reversed(_async_tail(hass).notes)]
