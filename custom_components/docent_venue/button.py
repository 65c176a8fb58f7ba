"""Buttons with which an operator ends a visit or answers a call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import override

from custom_components.docent.access import Role, async_require
from homeassistant.components.button import ButtonEntity, ButtonEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import TabletEntity, add_for_tablets
from .tablet.tablet import Tablet
from .venue import Ending, Venue, VenueConfigEntry

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class TabletButtonDescription(ButtonEntityDescription):
    """Something that an operator does to a tablet."""

    press_fn: Callable[[Venue, Tablet], None]
    for_vip: bool = True


def _end_visit(venue: Venue, tablet: Tablet) -> None:
    if visit := venue.visits.on(tablet.id):
        venue.async_end(visit, Ending.STAFF)
    else:
        tablet.async_clear()


BUTTONS = (
    TabletButtonDescription(key="end_visit", for_vip=False, press_fn=_end_visit),
    TabletButtonDescription(
        key="answer_call", press_fn=lambda _, tablet: tablet.async_call_staff(False)
    ),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VenueConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the buttons."""
    venue = entry.runtime_data
    add_for_tablets(
        venue,
        async_add_entities,
        lambda tablet: [
            TabletButton(venue, button, tablet)
            for button in BUTTONS
            if button.for_vip or not tablet.vip
        ],
    )


class TabletButton(TabletEntity, ButtonEntity):
    """A button for operators."""

    entity_description: TabletButtonDescription

    @override
    async def async_press(self) -> None:
        """Do it, if the caller may."""
        await async_require(self.hass, self._context, Role.OPERATOR)
        self.entity_description.press_fn(self.venue, self.tablet)
