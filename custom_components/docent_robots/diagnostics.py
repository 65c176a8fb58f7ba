"""Diagnostics, without addresses, passwords or anything about visitors."""

from dataclasses import asdict
from typing import Any

from homeassistant.components.diagnostics import async_redact_data
from homeassistant.const import CONF_HOST, CONF_PASSWORD, CONF_URL, CONF_USERNAME
from homeassistant.core import HomeAssistant

from .const import CONF_CERTIFICATE
from .runtime import RobotEntry
from .views import state_payload

PRIVATE = {
    CONF_CERTIFICATE,
    CONF_HOST,
    CONF_PASSWORD,
    CONF_URL,
    CONF_USERNAME,
    "attached_session",
    "goal",
}


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: RobotEntry
) -> dict[str, Any]:
    """Return a robot's settings and state."""
    robot = entry.runtime_data.robot
    report = {
        "entry": dict(entry.data),
        "registry": asdict(robot.spec),
        "state": state_payload(entry.runtime_data.fleet.gate, robot),
        "anchor": robot.anchor and asdict(robot.anchor),
        "waiting": [job.capability for job in robot.queue.waiting],
        "hold": robot.around.hold,
        "sees_floor": robot.around.unseen is not None,
    }
    return async_redact_data(report, PRIVATE)
