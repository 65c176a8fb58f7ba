"""The filter that stands before every tablet and chat room."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
import re

from prometheus_client import Counter

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.singleton import singleton
from homeassistant.util.hass_dict import HassKey

from ..const import CONF_PUBLIC_CONTACTS, DOMAIN
from ..metrics import REGISTRY
from ..settings import async_listed
from .screening import Screen

_SECRET_NAME = re.compile(
    r"(?:(?:api|access|private|encryption|client)_?key|token|secret|password|psk)$",
    re.IGNORECASE,
)
_BLOCKS = Counter(
    "docent_output_blocked", "Replies that the filter withheld", registry=REGISTRY
)
_MASKS = Counter(
    "docent_output_masked", "Personal details masked", ["kind"], registry=REGISTRY
)


@dataclass
class OutputFilter:
    """The current rules, and what they have done since Home Assistant started."""

    blocked: int = 0
    masked: int = 0
    screen: Screen = field(default_factory=Screen)
    settings: object = field(default=None, repr=False)
    """What the rules were made from."""


_FILTER: HassKey[OutputFilter] = HassKey(f"{DOMAIN}_output_filter")


@callback
@singleton(_FILTER)
def async_get_filter(hass: HomeAssistant) -> OutputFilter:
    """Return the filter, for its counts."""
    return OutputFilter()


@callback
def async_filter_output(hass: HomeAssistant, text: str) -> str | None:
    """Return a model's text as it may be shown, or None when none of it may be."""
    state = async_get_filter(hass)
    entries = hass.config_entries.async_entries()
    # Core replaces these mappings when they change, so comparing them is quick.
    settings = [
        hass.config.country,
        *((e.data, e.options, e.subentries) for e in entries),
    ]
    if settings != state.settings:
        configured = [
            part
            for entry in entries
            for part in (
                entry.data,
                entry.options,
                *(subentry.data for subentry in entry.subentries.values()),
            )
        ]
        public = async_listed(hass, CONF_PUBLIC_CONTACTS)
        state.screen = Screen(_secrets(configured), public, hass.config.country)
        state.settings = settings
    result = state.screen.screen(text)
    if result.blocked:
        state.blocked += 1
        _BLOCKS.inc()
    for kind in result.masked:
        state.masked += 1
        _MASKS.labels(kind).inc()
    return result.text or None


def _secrets(value: object, name: str = "") -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _secrets(item, str(key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _secrets(item, name)
    elif isinstance(value, str) and _SECRET_NAME.search(name):
        yield value
