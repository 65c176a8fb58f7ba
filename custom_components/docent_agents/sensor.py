"""What an account has used."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import override

from custom_components.docent.ask import Failure
from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import EntityCategory, UnitOfTime
from homeassistant.core import HomeAssistant
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .account import AgentsConfigEntry
from .const import DOMAIN
from .usage import Usage

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class UsageDescription(SensorEntityDescription):
    """Describes one figure."""

    state_class: SensorStateClass = SensorStateClass.TOTAL_INCREASING
    value_fn: Callable[[Usage], float | None]


def _failures(failure: Failure) -> UsageDescription:
    return UsageDescription(
        key=f"failures_{failure}",
        entity_category=EntityCategory.DIAGNOSTIC,
        value_fn=lambda usage: usage.totals.failures.get(failure, 0),
    )


SENSORS = (
    UsageDescription(key="requests", value_fn=lambda usage: usage.totals.requests),
    UsageDescription(
        key="failures", value_fn=lambda usage: sum(usage.totals.failures.values())
    ),
    *map(_failures, Failure),
    UsageDescription(
        key="latency",
        device_class=SensorDeviceClass.DURATION,
        native_unit_of_measurement=UnitOfTime.MILLISECONDS,
        state_class=SensorStateClass.MEASUREMENT,
        suggested_display_precision=0,
        value_fn=lambda usage: usage.latency and round(usage.latency * 1000),
    ),
    UsageDescription(
        key="input_tokens", value_fn=lambda usage: usage.totals.input_tokens
    ),
    UsageDescription(
        key="cached_tokens", value_fn=lambda usage: usage.totals.cached_tokens
    ),
    UsageDescription(
        key="output_tokens", value_fn=lambda usage: usage.totals.output_tokens
    ),
    UsageDescription(key="tokens_today", value_fn=lambda usage: usage.tokens_today),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: AgentsConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the account's sensors."""
    async_add_entities(UsageSensor(entry, description) for description in SENSORS)


class UsageSensor(SensorEntity):
    """One figure of an account."""

    _attr_has_entity_name = True
    _attr_should_poll = False
    entity_description: UsageDescription

    def __init__(self, entry: AgentsConfigEntry, description: UsageDescription) -> None:
        self.entity_description = description
        self._usage = entry.runtime_data.usage
        self._attr_translation_key = description.key
        self._attr_unique_id = f"{entry.entry_id}_{description.key}"
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, entry.entry_id)},
            translation_key="account",
            translation_placeholders={"account": entry.title},
            manufacturer=entry.runtime_data.manufacturer,
            entry_type=DeviceEntryType.SERVICE,
        )

    @override
    async def async_added_to_hass(self) -> None:
        """Follow the counts."""
        self.async_on_remove(
            async_dispatcher_connect(
                self.hass, self._usage.signal, self.async_write_ha_state
            )
        )

    @property
    @override
    def native_value(self) -> float | None:
        """Return the figure."""
        return self.entity_description.value_fn(self._usage)
