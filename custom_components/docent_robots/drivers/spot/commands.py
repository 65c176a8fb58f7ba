"""Orders, in the words of Spot's command service."""

import math
from typing import Any

from bosdyn.api.basic_command_pb2 import (
    RobotCommandFeedbackStatus,
    SE2TrajectoryCommand,
    SitCommand,
    StandCommand,
)
from bosdyn.api.geometry_pb2 import SE2Velocity, SE2VelocityLimit, Vec2
from bosdyn.client.robot_command import RobotCommandBuilder
from bosdyn.geometry import EulerZXY

from ...pose import Pose
from .. import TURN_RATE, Lean
from .state import FRAME

# Spot limits each axis apart, so the two limits together must make up the speed.
SIDEWAYS = 0.2
# Zero would lift the limit, and a turn on the spot takes small steps.
SHUFFLE = 0.04


def walk(target: Pose, speed: float, end_time: Any) -> Any:
    """Return a trajectory that ends at a time on the robot's own clock."""
    speed = max(speed, SHUFFLE)
    forward, aside = speed * math.sqrt(1 - SIDEWAYS**2), speed * SIDEWAYS
    params = RobotCommandBuilder.mobility_params()
    params.vel_limit.CopyFrom(
        SE2VelocityLimit(
            max_vel=SE2Velocity(linear=Vec2(x=forward, y=aside), angular=TURN_RATE),
            min_vel=SE2Velocity(linear=Vec2(x=-forward, y=-aside), angular=-TURN_RATE),
        )
    )
    command = RobotCommandBuilder.synchro_se2_trajectory_point_command(
        *target, FRAME, params=params
    )
    request = command.synchronized_command.mobility_command.se2_trajectory_request
    request.end_time.CopyFrom(end_time)
    return command


def lean(order: Lean) -> Any:
    """Return a stand with the body in a pose."""
    return RobotCommandBuilder.synchro_stand_command(
        body_height=order.height,
        footprint_R_body=EulerZXY(order.yaw, order.roll, order.pitch),
    )


def _mobility(feedback: Any) -> Any:
    return feedback.feedback.synchronized_feedback.mobility_command_feedback


def blocked(feedback: Any) -> bool:
    """Return whether a trajectory cannot reach its goal.

    Its status would not tell: "at goal" is only an old name for "stopped".
    """
    status = _mobility(feedback).se2_trajectory_feedback.final_goal_status
    return bool(status == SE2TrajectoryCommand.Feedback.FINAL_GOAL_STATUS_BLOCKED)


def abandoned(feedback: Any) -> bool:
    """Return whether the robot has stopped working on a command."""
    status = _mobility(feedback).status
    return bool(status > RobotCommandFeedbackStatus.STATUS_PROCESSING)


def settled(feedback: Any) -> bool:
    """Return whether a stand or a sit is complete."""
    mobility = _mobility(feedback)
    return bool(
        mobility.stand_feedback.status == StandCommand.Feedback.STATUS_IS_STANDING
        or mobility.sit_feedback.status == SitCommand.Feedback.STATUS_IS_SITTING
    )
