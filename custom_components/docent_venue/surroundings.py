"""The weather and the time of day, which every visit shares."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN, UnitOfTemperature
from homeassistant.core import State
from homeassistant.util.unit_conversion import TemperatureConverter

TIMES_OF_DAY = ("morning", "afternoon", "evening")


def time_of_day(local: datetime) -> str:
    """Return the part of the day."""
    if 5 <= local.hour < 12:
        return "morning"
    return "afternoon" if 12 <= local.hour < 18 else "evening"


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The source's `environmental` record."""

    time_of_day: str
    condition: str | None = None
    temp_c: float | None = None

    @property
    def gist(self) -> tuple[str, str | None]:
        """Return all but the temperature, which drifts."""
        return self.time_of_day, self.condition

    def differs_from(self, before: Surroundings) -> bool:
        """Return whether a change is worth a new decision. A first reading is not."""
        return self.time_of_day != before.time_of_day or before.condition not in (
            None,
            self.condition,
        )

    def as_data(self) -> dict[str, Any]:
        """Return the payload of `context/environmental/update`."""
        weather = {"condition": self.condition, "temp_c": self.temp_c}
        return {"time_of_day": self.time_of_day, "weather": weather}


def read_weather(state: State | None) -> dict[str, Any]:
    """Return a weather entity's condition and its temperature in Celsius, if known."""
    if state is None or state.state in (STATE_UNAVAILABLE, STATE_UNKNOWN):
        return {}
    if (degrees := state.attributes.get("temperature")) is not None:
        unit = state.attributes.get("temperature_unit", UnitOfTemperature.CELSIUS)
        degrees = round(
            TemperatureConverter.convert(degrees, unit, UnitOfTemperature.CELSIUS), 1
        )
    return {"condition": state.state, "temp_c": degrees}
