"""Read Spot's state messages."""

from collections.abc import Iterator
import math
from typing import Any

from bosdyn.api.docking.docking_pb2 import DockState
from bosdyn.api.robot_state_pb2 import (
    BehaviorState,
    EStopState,
    PowerState,
    SystemFault,
)
from bosdyn.client.frame_helpers import (
    GRAV_ALIGNED_BODY_FRAME_NAME,
    VISION_FRAME_NAME,
    get_se2_a_tform_b,
)

from ...pose import Pose, wrap
from ...reasons import Reason
from .. import Stance

FRAME = VISION_FRAME_NAME
"""It drifts less than `odom`. Both start anew at each boot."""


def pose(state: Any, twist: float) -> Pose:
    """Return where the feet stand, given how far the body is turned over them."""
    body = get_se2_a_tform_b(
        state.kinematic_state.transforms_snapshot, FRAME, GRAV_ALIGNED_BODY_FRAME_NAME
    )
    return Pose(body.x, body.y, wrap(body.angle - twist))


def speeds(state: Any) -> tuple[float, float]:
    """Return the speed over the floor and the rate at which the feet turn."""
    velocity = state.kinematic_state.velocity_of_body_in_vision
    planted = state.behavior_state.state == BehaviorState.STATE_STANDING
    return (
        math.hypot(velocity.linear.x, velocity.linear.y),
        0.0 if planted else velocity.angular.z,
    )


def powered(state: Any) -> bool:
    """Return whether the motors are on."""
    return bool(state.power_state.motor_power_state == PowerState.STATE_ON)


def unpowered(state: Any) -> bool:
    """Return whether the motors are off, and not on their way to either."""
    return bool(state.power_state.motor_power_state == PowerState.STATE_OFF)


def upright(state: Any) -> bool:
    """Return whether the robot is on its feet."""
    on_feet = (BehaviorState.STATE_STANDING, BehaviorState.STATE_STEPPING)
    return powered(state) and state.behavior_state.state in on_feet


def stance(state: Any, dock: Any) -> Stance:
    """Return how the robot stands."""
    if dock.status == DockState.DOCK_STATUS_DOCKED:
        return Stance.DOCKED
    return Stance.STANDING if upright(state) else Stance.SITTING


def battery(state: Any) -> float | None:
    """Return the charge in percent."""
    if state.power_state.HasField("locomotion_charge_percentage"):
        return float(state.power_state.locomotion_charge_percentage.value)
    return None


def faults(state: Any) -> Iterator[Reason]:
    """Return what keeps the robot from working."""
    if any(stop.state != EStopState.STATE_NOT_ESTOPPED for stop in state.estop_states):
        yield Reason.ROBOT_ESTOP
    if state.behavior_fault_state.faults:
        yield Reason.FALLEN
    if state.power_state.motor_power_state == PowerState.STATE_ERROR or any(
        fault.severity == SystemFault.SEVERITY_CRITICAL
        for fault in state.system_fault_state.faults
    ):
        yield Reason.SYSTEM_FAULT
