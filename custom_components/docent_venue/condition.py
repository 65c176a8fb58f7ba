"""Conditions on visits, zones, choices and the fallback."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Unpack, override

import probatio

from homeassistant.const import CONF_OPTIONS
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.condition import (
    Condition,
    ConditionCheckParams,
    ConditionConfig,
)
from homeassistant.helpers.typing import ConfigType

from .traits import MOODS
from .venue import async_loaded_venue
from .visit import Visit


def _some(value: Any) -> probatio.All[Any]:
    return probatio.All(probatio.EnsureList(), probatio.NonEmpty(), [value])


class VenueCondition(Condition):
    """A condition whose options are all that it needs."""

    fields: ClassVar[dict[Any, Any]] = {}

    @override
    @classmethod
    async def async_validate_config(
        cls, hass: HomeAssistant, config: ConfigType
    ) -> ConfigType:
        """Validate the options."""
        key = probatio.Optional(CONF_OPTIONS, default=dict)
        return dict(probatio.Schema({key: cls.fields})(config))

    def __init__(self, hass: HomeAssistant, config: ConditionConfig) -> None:
        super().__init__(hass, config)
        self._options = config.options or {}


class FallingBack(VenueCondition):
    """The rules decide, because of the switch or because the model is away."""

    @override
    def _async_check(self, **kwargs: Unpack[ConditionCheckParams]) -> bool:
        venue = async_loaded_venue(self._hass)
        return venue is not None and venue.adviser.absent is not None


class VisitCondition(VenueCondition):
    """Tests the named tablet's visit, else the trigger's, else every visit."""

    test: ClassVar[Callable[[Visit, Mapping[str, Any]], bool]]

    @override
    def _async_check(self, **kwargs: Unpack[ConditionCheckParams]) -> bool:
        venue = async_loaded_venue(self._hass)
        visits = list(venue.visits) if venue else []
        trigger = (kwargs.get("variables") or {}).get("trigger") or {}
        if tablet_id := self._options.get("tablet_id"):
            visits = [visit for visit in visits if visit.tablet_id == tablet_id]
        elif "session_id" in trigger and not self._options["any_visit"]:
            visits = [visit for visit in visits if visit.id == trigger["session_id"]]
        return any(type(self).test(visit, self._options) for visit in visits)


def _about_a_visit(
    test: Callable[[Visit, Mapping[str, Any]], bool], **required: Any
) -> type[Condition]:
    fields: dict[Any, Any] = {
        "tablet_id": cv.string,
        probatio.Optional("any_visit", default=False): bool,
        **{probatio.Required(name): _some(value) for name, value in required.items()},
    }
    return type("AboutAVisit", (VisitCondition,), {"test": test, "fields": fields})


CONDITIONS: dict[str, type[Condition]] = {
    "visit_active": _about_a_visit(lambda visit, _: True),
    "in_zone": _about_a_visit(
        lambda visit, wanted: visit.zone in wanted["zone_id"], zone_id=cv.string
    ),
    "has_visited": _about_a_visit(
        lambda visit, wanted: set(wanted["zone_id"]) <= set(visit.visited),
        zone_id=cv.string,
    ),
    "has_chosen": _about_a_visit(
        lambda visit, wanted: any(
            key in wanted["option_id"]
            for keys in visit.moments.values()
            for key in keys
        ),
        option_id=cv.string,
    ),
    "mood_is": _about_a_visit(
        lambda visit, wanted: visit.traits["mood"] in wanted["mood"],
        mood=probatio.In(MOODS),
    ),
    "falling_back": FallingBack,
}


async def async_get_conditions(hass: HomeAssistant) -> dict[str, type[Condition]]:
    """Return the venue's conditions."""
    return CONDITIONS
