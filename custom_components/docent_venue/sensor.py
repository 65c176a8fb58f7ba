"""Sensors for each tablet's visit, and for the venue."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, override

from custom_components.docent.contracts.people import Binding
from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import MATCH_ALL, MAX_LENGTH_STATE_STATE, PERCENTAGE
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.typing import StateType
from homeassistant.util import dt as dt_util

from .entity import TabletEntity, VenueEntity, add_for_tablets
from .surroundings import TIMES_OF_DAY
from .traits import TRAITS
from .venue import Venue, VenueConfigEntry
from .visit import Visit

PARALLEL_UPDATES = 0
SCAN_INTERVAL = timedelta(seconds=15)


@dataclass(frozen=True, kw_only=True)
class VisitSensorDescription(SensorEntityDescription):
    """A sensor that is unknown while its tablet has no visit."""

    value_fn: Callable[[Venue, Visit], StateType]
    attributes_fn: Callable[[Venue, Visit], Mapping[str, Any]] | None = None


def _trait(name: str) -> VisitSensorDescription:
    return VisitSensorDescription(
        key=name,
        device_class=SensorDeviceClass.ENUM,
        options=list(TRAITS[name]),
        value_fn=lambda _, visit: visit.traits.get(name),
    )


def _stays(_: Venue, visit: Visit) -> dict[str, Any]:
    def stamp(t: float | None) -> str | None:
        return dt_util.utc_from_timestamp(t).isoformat() if t else None

    return {
        "stays": [
            {
                "zone_id": stay.zone_id,
                "entered_at": stamp(stay.entered_at),
                "exited_at": stamp(stay.exited_at),
            }
            for stay in visit.stays
        ]
    }


VISIT_SENSORS = (
    VisitSensorDescription(key="session", value_fn=lambda _, visit: visit.id),
    VisitSensorDescription(key="zone", value_fn=lambda _, visit: visit.zone or None),
    VisitSensorDescription(
        key="zone_history",
        value_fn=lambda _, v: ", ".join(v.visited)[-MAX_LENGTH_STATE_STATE:] or None,
        attributes_fn=_stays,
    ),
    VisitSensorDescription(
        key="tracking",
        device_class=SensorDeviceClass.ENUM,
        options=[binding.value for binding in Binding],
        value_fn=lambda venue, visit: venue.async_binding(visit).value,
    ),
    VisitSensorDescription(key="theme", value_fn=lambda _, visit: visit.theme),
    *map(_trait, TRAITS),
    VisitSensorDescription(
        key="time_of_day",
        device_class=SensorDeviceClass.ENUM,
        options=list(TIMES_OF_DAY),
        value_fn=lambda venue, _: venue.adviser.surroundings.time_of_day,
    ),
    VisitSensorDescription(
        key="weather",
        value_fn=lambda venue, _: venue.adviser.surroundings.condition,
        attributes_fn=lambda venue, _: {"temp_c": venue.adviser.surroundings.temp_c},
    ),
)


@dataclass(frozen=True, kw_only=True)
class VenueSensorDescription(SensorEntityDescription):
    """A figure about the whole venue."""

    value_fn: Callable[[Venue], StateType]


VENUE_SENSORS = (
    VenueSensorDescription(
        key="visits",
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=lambda venue: len(venue.visits),
    ),
    VenueSensorDescription(
        key="refused_calls",
        native_unit_of_measurement=PERCENTAGE,
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=lambda venue: venue.director.performer.tally.refused_percent(),
    ),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VenueConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the sensors."""
    venue = entry.runtime_data
    async_add_entities(VenueSensor(venue, sensor) for sensor in VENUE_SENSORS)
    add_for_tablets(
        venue,
        async_add_entities,
        lambda tablet: [
            VisitSensor(venue, sensor, tablet)
            for sensor in VISIT_SENSORS
            if not tablet.vip
        ],
    )


class VenueSensor(VenueEntity, SensorEntity):
    """A figure about the venue. It is polled, because old refusals age out."""

    entity_description: VenueSensorDescription
    _attr_should_poll = True

    @property
    @override
    def native_value(self) -> StateType:
        """Return the figure."""
        return self.entity_description.value_fn(self.venue)


class VisitSensor(TabletEntity, SensorEntity):
    """Something about a tablet's visit."""

    entity_description: VisitSensorDescription
    _unrecorded_attributes = frozenset({MATCH_ALL})

    @property
    @override
    def native_value(self) -> StateType:
        """Return the value."""
        visit = self.venue.visits.on(self.tablet.id)
        return self.entity_description.value_fn(self.venue, visit) if visit else None

    @property
    @override
    def extra_state_attributes(self) -> Mapping[str, Any] | None:
        """Return the details."""
        visit = self.venue.visits.on(self.tablet.id)
        details = self.entity_description.attributes_fn
        return details(self.venue, visit) if details and visit else None
