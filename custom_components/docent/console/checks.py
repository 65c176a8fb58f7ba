"""What members check before the day opens, and what they do when it closes."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import HomeAssistant, callback
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN
from ..members import async_member_entries


class Topic(StrEnum):
    """The headings of the check, in its order."""

    SETUP = auto()
    CAMERAS = auto()
    CALIBRATION = auto()
    ROBOTS = auto()
    BATTERIES = auto()
    TABLETS = auto()
    MODEL = auto()
    DOCKING = auto()
    """Shown after closing, and no part of being ready."""


@dataclass(frozen=True, slots=True)
class Check:
    """One thing that was looked at."""

    topic: Topic
    name: str
    problem: str | None = None
    """A code, whose words are `common.problem_CODE` in the translations."""
    detail: str | None = None
    """A figure that needs no translation."""


type Step = Callable[[HomeAssistant], Awaitable[None]]


@dataclass(frozen=True, kw_only=True)
class Duties:
    """A member's part in the day."""

    check: Callable[[HomeAssistant], Iterable[Check]]
    """Runs each second while a console is open, so it only reads what is known."""
    probe: Callable[[HomeAssistant], Awaitable[Check | None]] | None = None
    """Returns a problem that can only be found by asking."""
    end_visits: Step | None = None
    put_away: Step | None = None
    """Runs once every visit has ended and let go of its robots."""


_DUTIES: HassKey[list[Duties]] = HassKey(f"{DOMAIN}_duties")


@callback
def async_duties(hass: HomeAssistant) -> list[Duties]:
    """Return every member's duties. A member appends its own in `async_setup`."""
    return hass.data.setdefault(_DUTIES, [])


def _failed_entries(hass: HomeAssistant) -> Iterator[Check]:
    for entry in async_member_entries(hass):
        if entry.state is not ConfigEntryState.LOADED:
            yield Check(Topic.SETUP, entry.title, "not_loaded")


@callback
def async_checks(hass: HomeAssistant) -> list[Check]:
    """Return every check, as of now."""
    found = [check for duties in async_duties(hass) for check in duties.check(hass)]
    order = list(Topic)
    return sorted([*_failed_entries(hass), *found], key=lambda c: order.index(c.topic))


@callback
def async_problems(hass: HomeAssistant) -> list[Check]:
    """Return what keeps the venue from being ready."""
    return [c for c in async_checks(hass) if c.problem and c.topic is not Topic.DOCKING]
