"""Event entities for visits, zones, intents, fallbacks and incidents."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import override

from homeassistant.components.event import EventEntity, EventEntityDescription
from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .director.lanes import FALLBACK_REASONS
from .entity import TabletEntity, VenueEntity, add_for_tablets
from .signals import HAPPENED, Happening, Intent, Kind
from .venue import VenueConfigEntry

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class HappeningDescription(EventEntityDescription):
    """Which happenings an entity shows, and as what."""

    kinds: Collection[Kind]
    type_fn: Callable[[Happening], str] = lambda happening: happening.kind.value


TABLET_EVENTS = (
    HappeningDescription(
        key="visit_event",
        kinds=(visits := (Kind.VISIT_STARTED, Kind.VISIT_ENDED)),
        event_types=[kind.value for kind in visits],
    ),
    HappeningDescription(
        key="zone_event",
        kinds=(zones := (Kind.ZONE_ENTERED, Kind.ZONE_LEFT)),
        event_types=[kind.value for kind in zones],
    ),
    HappeningDescription(
        key="intent",
        kinds=[Kind.INTENT],
        event_types=[intent.value for intent in Intent],
        type_fn=lambda happening: happening.data["intent"],
    ),
    HappeningDescription(
        key="fallback",
        kinds=[Kind.FALLBACK],
        event_types=list(FALLBACK_REASONS),
        type_fn=lambda happening: happening.data["reason"],
    ),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VenueConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the event entities."""
    venue = entry.runtime_data
    async_add_entities([IncidentEvent(venue, EventEntityDescription(key="incident"))])
    add_for_tablets(
        venue,
        async_add_entities,
        lambda tablet: [
            TabletEvent(venue, event, tablet)
            for event in TABLET_EVENTS
            if Kind.INTENT in event.kinds or not tablet.vip
        ],
    )


class HappeningEvent(VenueEntity, EventEntity):
    """Shows some of the venue's happenings."""

    _unrecorded_attributes = frozenset({MATCH_ALL})

    @override
    async def async_added_to_hass(self) -> None:
        """Listen."""
        await super().async_added_to_hass()
        self.async_on_remove(
            async_dispatcher_connect(self.hass, HAPPENED, self.async_happened)
        )

    @callback
    def async_happened(self, happening: Happening) -> None:
        """Show a happening, if it is one of this entity's."""
        raise NotImplementedError


class IncidentEvent(HappeningEvent):
    """Its event types are the playbooks' incidents."""

    @property
    @override
    def event_types(self) -> list[str]:
        """Return the incidents that can be raised."""
        return list(self.venue.site.value.incidents)

    @callback
    @override
    def async_happened(self, happening: Happening) -> None:
        if happening.kind is Kind.INCIDENT:
            data = happening.data
            self._trigger_event(data["incident"], {"zone_id": data["zone_id"]})
            self.async_write_ha_state()


class TabletEvent(TabletEntity, HappeningEvent):
    """What happens on one tablet."""

    entity_description: HappeningDescription

    @callback
    @override
    def async_happened(self, happening: Happening) -> None:
        if happening.data["tablet_id"] != self.tablet.id:
            return
        # The data is no part of the event itself, which would outlast the visit.
        if happening.kind in self.entity_description.kinds:
            self._attr_extra_state_attributes = dict(happening.data)
            self._trigger_event(self.entity_description.type_fn(happening))
        elif happening.kind is Kind.VISIT_ENDED:
            self._attr_extra_state_attributes = {}
        else:
            return
        self.async_write_ha_state()
