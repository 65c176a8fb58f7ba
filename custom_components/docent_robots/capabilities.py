"""What a robot can be asked to do, and with which arguments."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

import probatio

from custom_components.docent.site.values import MAX_METRES, identifier, number

MAX_DURATION = 600


class Capability(StrEnum):
    """The commands that a robot may offer."""

    GOTO = auto()
    FOLLOW = auto()
    STOP = auto()
    SIT = auto()
    STAND = auto()
    GESTURE = auto()
    LOOK_AT = auto()
    SOUND = auto()
    DETECT_PERSON = auto()
    READ_QR = auto()
    DOCK = auto()
    BRING = auto()
    LOCK = auto()


WALK_HOME = "walk_home"
"""An operator's rescue. It is no capability, so no command can ask for it."""

# Listed one by one, so that a new capability is closed to models until added here.
FOR_MODELS = frozenset(
    {
        Capability.GOTO,
        Capability.FOLLOW,
        Capability.STOP,
        Capability.SIT,
        Capability.STAND,
        Capability.GESTURE,
        Capability.LOOK_AT,
        Capability.SOUND,
        Capability.DETECT_PERSON,
        Capability.READ_QR,
        Capability.BRING,
    }
)
ALWAYS_RUN = frozenset({Capability.STOP, Capability.SOUND})
MOTIONLESS = ALWAYS_RUN | {Capability.DETECT_PERSON}
TRAVELS = frozenset(
    {Capability.GOTO, Capability.FOLLOW, Capability.BRING, Capability.READ_QR}
)


@dataclass(frozen=True, slots=True)
class Params:
    """A command's checked arguments. Each capability reads those that it needs."""

    x: float | None = None
    y: float | None = None
    spot: str | None = None
    yaw: float | None = None
    speed: float | None = None
    duration: float | None = None
    name: str | None = None
    """The gesture, the sound, or the thing to bring or lock."""
    session_id: str | None = None


_METRES = probatio.All(number, probatio.Range(-MAX_METRES, MAX_METRES))
_POSITIVE = probatio.All(number, probatio.Range(min=0, min_included=False))
_PARAMS = probatio.Schema(
    {
        probatio.Inclusive("x", "place"): _METRES,
        probatio.Inclusive("y", "place"): _METRES,
        "spot": identifier,
        "yaw": number,
        "speed": _POSITIVE,
        "duration": probatio.All(_POSITIVE, probatio.Range(max=MAX_DURATION)),
        "name": identifier,
        "session_id": identifier,
    }
)


def read_params(given: Mapping[str, Any]) -> Params:
    """Check a command's arguments, in which null means absent."""
    return Params(**_PARAMS({k: v for k, v in given.items() if v is not None}))
