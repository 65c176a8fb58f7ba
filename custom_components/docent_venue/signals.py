"""How the venue tells its entities, tablets and triggers what happened.

None of this goes over Home Assistant's own bus, which the recorder stores.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from homeassistant.util.signal_type import SignalType, SignalTypeFormat

from .const import DOMAIN


class Kind(StrEnum):
    """What can happen in a visit. Each kind is also a trigger."""

    VISIT_STARTED = "visit_started"
    VISIT_ENDED = "visit_ended"
    ZONE_ENTERED = "zone_entered"
    ZONE_LEFT = "zone_left"
    INTENT = "intent"
    FALLBACK = "fallback"
    INCIDENT = "incident"


class Intent(StrEnum):
    """What a visitor did on the tablet."""

    OPTION = "option"
    TEXT = "text"
    MOOD = "mood"
    ZONE = "zone"
    CALL_STAFF = "call_staff"
    STOP_ROBOTS = "stop_robots"


@dataclass(frozen=True, slots=True)
class Happening:
    """One event for automations. Its data holds ids and codes, never words."""

    kind: Kind
    data: Mapping[str, Any]


HAPPENED: SignalType[Happening] = SignalType(f"{DOMAIN}_happened")
VENUE_CHANGED: SignalType[()] = SignalType(f"{DOMAIN}_changed")
"""The venue's own entities should look again."""
STATE_CHANGED: SignalTypeFormat[()] = SignalTypeFormat(f"{DOMAIN}_state_{{}}")
"""One tablet's entities should look again."""
SCREEN_CHANGED: SignalTypeFormat[()] = SignalTypeFormat(f"{DOMAIN}_screen_{{}}")
"""One tablet's page should look again."""
STORY_CHANGED: SignalType[()] = SignalType(f"{DOMAIN}_story")
"""Every VIP tablet should look again."""
