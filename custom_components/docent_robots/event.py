"""What became of a robot's commands."""

from typing import override

from custom_components.docent.contracts.fleet import Status
from homeassistant.components.event import EventEntity, EventEntityDescription
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import RobotEntity
from .fleet import ANSWERED
from .gate.gate import Answer
from .runtime import RobotEntry

PARALLEL_UPDATES = 0

COMMAND = EventEntityDescription(key="command", event_types=list(map(str, Status)))


async def async_setup_entry(
    hass: HomeAssistant, entry: RobotEntry, add: AddConfigEntryEntitiesCallback
) -> None:
    """Add a robot's command event."""
    add([CommandEvent(entry.runtime_data, COMMAND)])


class CommandEvent(RobotEntity, EventEntity):
    """Fires for each acknowledgement. What a sensor found stays out of the recorder."""

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(async_dispatcher_connect(self.hass, ANSWERED, self._fire))

    @callback
    def _fire(self, answer: Answer) -> None:
        if answer.robot_id == self.robot.id:
            self._trigger_event(
                answer.ack.status.value,
                {
                    "command_id": answer.ack.command_id,
                    "capability": answer.capability,
                    "reason": answer.ack.reason,
                },
            )
            self.async_write_ha_state()
