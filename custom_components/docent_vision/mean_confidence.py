"""Tracking confidence over five minutes, which is what an alert should go by."""

from collections import deque
from datetime import datetime, timedelta
from statistics import fmean
from typing import override

from homeassistant.components.sensor import (
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import PERCENTAGE
from homeassistant.core import callback
from homeassistant.helpers.event import async_track_time_interval

from .entity import VisionEntity
from .live import LiveFloor

EVERY = timedelta(seconds=10)
SAMPLES = timedelta(minutes=5) // EVERY

MEAN_CONFIDENCE = SensorEntityDescription(
    key="mean_confidence",
    native_unit_of_measurement=PERCENTAGE,
    state_class=SensorStateClass.MEASUREMENT,
)


class MeanConfidence(VisionEntity, SensorEntity):
    """Unknown unless someone was in sight for at least half of the time."""

    def __init__(self, floor: LiveFloor) -> None:
        super().__init__(floor, MEAN_CONFIDENCE)
        self._samples: deque[float | None] = deque(maxlen=SAMPLES)

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(
            async_track_time_interval(
                self.hass, self._sample, EVERY, cancel_on_shutdown=True
            )
        )

    @callback
    def _sample(self, _now: datetime) -> None:
        self._samples.append(self.floor.census.confidence)
        known = [sample for sample in self._samples if sample is not None]
        enough = 2 * len(known) >= SAMPLES
        self._attr_native_value = round(100 * fmean(known)) if enough else None
        self._async_refresh()
