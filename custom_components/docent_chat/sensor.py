"""A bot's queue, latency and counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import override

from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import EntityCategory, UnitOfTime
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bot import Bot, BotEntry
from .entity import BotEntity

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class BotSensorDescription(SensorEntityDescription):
    """Describes one of a bot's sensors."""

    value_fn: Callable[[Bot], float | None]


def _count(outcome: str) -> BotSensorDescription:
    return BotSensorDescription(
        key=outcome,
        state_class=SensorStateClass.TOTAL_INCREASING,
        entity_category=EntityCategory.DIAGNOSTIC,
        value_fn=lambda bot: bot.stats.counts[outcome],
    )


SENSORS = (
    BotSensorDescription(
        key="queue_depth",
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=lambda bot: bot.answering.waiting,
    ),
    BotSensorDescription(
        key="latency",
        device_class=SensorDeviceClass.DURATION,
        native_unit_of_measurement=UnitOfTime.SECONDS,
        state_class=SensorStateClass.MEASUREMENT,
        suggested_display_precision=2,
        value_fn=lambda bot: bot.stats.latency,
    ),
    *map(_count, ("answered", "failed", "limited", "filtered")),
)


async def async_setup_entry(
    hass: HomeAssistant, entry: BotEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the sensors."""
    add_entities(BotSensor(entry.runtime_data, description) for description in SENSORS)


class BotSensor(BotEntity, SensorEntity):
    """A figure of a bot."""

    entity_description: BotSensorDescription

    @property
    @override
    def native_value(self) -> float | None:
        return self.entity_description.value_fn(self.bot)
