"""Spot's command, power, docking and time-sync services."""

import math
import secrets
from typing import Any

from bosdyn.api import (
    basic_command_pb2 as basic,
    power_pb2,
    robot_command_pb2 as pb,
    time_sync_pb2,
)
from bosdyn.api.docking import docking_pb2 as docking
from bosdyn.api.spot.robot_command_pb2 import MobilityParams
from bosdyn.client.math_helpers import Quat
from bosdyn.util import seconds_to_duration, timestamp_to_sec

from custom_components.docent_robots.pose import Pose

from ..chassis import Steering
from .machine import POWER_ON_TIME, Machine

TOP_SPEED = 1.6
DOCKING_SPEED = 0.3
FIDUCIAL_RANGE = 2.5
TOO_DISTANT = 300.0
_COMMAND = pb.RobotCommandResponse
_TRAJECTORY = basic.SE2TrajectoryCommand.Feedback
_DOCKING = docking.DockingCommandFeedbackResponse


class Commands:
    """What moves the robot, and the checks that it makes first."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._chassis = machine.chassis
        self.synced: set[str] = set()
        """The clock identifiers that have a time sync."""

    def time_sync_update(self, request: Any) -> Any:
        """Estimate the skew from the client's last round trip."""
        state = time_sync_pb2.TimeSyncState
        answer = time_sync_pb2.TimeSyncUpdateResponse(
            clock_identifier=request.clock_identifier or secrets.token_hex(4),
            state=state(status=state.STATUS_MORE_SAMPLES_NEEDED),
        )
        if request.HasField("previous_round_trip"):
            trip = request.previous_round_trip
            stamps = trip.client_tx, trip.server_rx, trip.server_tx, trip.client_rx
            sent, received, answered, returned = map(timestamp_to_sec, stamps)
            skew = (received - sent + answered - returned) / 2
            answer.state.status = state.STATUS_OK
            answer.state.best_estimate.clock_skew.CopyFrom(seconds_to_duration(skew))
            self.synced.add(answer.clock_identifier)
        return answer

    def power_command(self, request: Any) -> Any:
        """Turn the motors on or off."""
        machine, status = self._machine, power_pb2.STATUS_IN_PROGRESS
        use = machine.leases.use(request.lease)
        if use.status != use.STATUS_OK:
            status = power_pb2.STATUS_UNKNOWN
        elif request.request != request.REQUEST_ON_MOTORS:
            machine.collapses += machine.upright
            machine.power_off()
        elif machine.estopped or machine.lockout:
            status = power_pb2.STATUS_ESTOPPED
        elif machine.critical_fault:
            status = power_pb2.STATUS_FAULTED
        else:
            soon = self._chassis.now + POWER_ON_TIME
            machine.power_from = min(machine.power_from, soon)
        return power_pb2.PowerCommandResponse(lease_use_result=use, status=status)

    def power_command_feedback(self, request: Any) -> Any:
        """Say whether the motors have come on."""
        waiting = self._chassis.now < self._machine.power_from < math.inf
        status = power_pb2.STATUS_IN_PROGRESS if waiting else power_pb2.STATUS_SUCCESS
        return power_pb2.PowerCommandFeedbackResponse(status=status)

    def robot_command(self, request: Any) -> Any:
        """Start a command."""
        machine = self._machine
        answer = _COMMAND(lease_use_result=machine.leases.use(request.lease))
        if answer.lease_use_result.status != answer.lease_use_result.STATUS_OK:
            return answer
        if request.clock_identifier not in self.synced:
            answer.status = _COMMAND.STATUS_NO_TIMESYNC
        elif not machine.powered:
            answer.status = _COMMAND.STATUS_NOT_POWERED_ON
        elif request.command.HasField("full_body_command"):
            machine.begin("stop")
            if request.command.full_body_command.HasField("safe_power_off_request"):
                machine.power_off()
            answer.status = _COMMAND.STATUS_OK
        elif machine.docked:
            answer.status = _COMMAND.STATUS_DOCKED
        else:
            answer.status = self._move(request.command.synchronized_command)
        answer.robot_command_id = machine.motion.id
        return answer

    def _move(self, command: Any) -> Any:
        machine, mobility = self._machine, command.mobility_command
        mobility.params.Unpack(params := MobilityParams())
        twist = 0.0
        match kind := mobility.WhichOneof("command"):
            case "se2_trajectory_request":
                request = mobility.se2_trajectory_request
                ends = machine.local(request.end_time)
                if request.se2_frame_name not in ("vision", "odom"):
                    return _COMMAND.STATUS_UNKNOWN_FRAME
                if ends <= self._chassis.now:
                    return _COMMAND.STATUS_EXPIRED
                if ends > self._chassis.now + TOO_DISTANT:
                    return _COMMAND.STATUS_TOO_DISTANT
                goal, limit = (
                    request.trajectory.points[-1].pose,
                    params.vel_limit.max_vel,
                )
                target = Pose(goal.position.x, goal.position.y, goal.angle)
                speed = math.hypot(limit.linear.x, limit.linear.y) or TOP_SPEED
                machine.begin(kind, ends, Steering(target, speed, limit.angular or 1.5))
            case "stand_request" | "sit_request":
                machine.begin(kind)
                for point in params.body_control.base_offset_rt_footprint.points:
                    twist = Quat.from_proto(point.pose.rotation).to_yaw()
            case _:
                return _COMMAND.STATUS_UNSUPPORTED
        machine.upright, machine.twist = kind != "sit_request", twist
        return _COMMAND.STATUS_OK

    def robot_command_feedback(self, request: Any) -> Any:
        """Say how a command is going."""
        machine, motion = self._machine, self._machine.motion
        answer, state = (
            pb.RobotCommandFeedbackResponse(),
            basic.RobotCommandFeedbackStatus,
        )
        told = answer.feedback.synchronized_feedback.mobility_command_feedback
        told.status = state.STATUS_PROCESSING
        if request.robot_command_id != motion.id or not machine.powered:
            told.status = state.STATUS_COMMAND_OVERRIDDEN
        elif self._chassis.now >= motion.ends:
            told.status = state.STATUS_COMMAND_TIMED_OUT
        elif motion.steering:
            # A blocked robot reports the same status as one that has arrived.
            walk, blocked = told.se2_trajectory_feedback, self._chassis.obstructed
            still = machine.arrived or (blocked and self._chassis.at_rest)
            walk.status = (
                _TRAJECTORY.STATUS_STOPPED if still else _TRAJECTORY.STATUS_IN_PROGRESS
            )
            walk.final_goal_status = (
                _TRAJECTORY.FINAL_GOAL_STATUS_BLOCKED
                if still and not machine.arrived
                else _TRAJECTORY.FINAL_GOAL_STATUS_ACHIEVABLE
            )
        elif machine.posed and motion.kind == "stand_request":
            told.stand_feedback.status = told.stand_feedback.STATUS_IS_STANDING
        elif machine.posed and motion.kind == "sit_request":
            told.sit_feedback.status = told.sit_feedback.STATUS_IS_SITTING
        return answer

    def clear_behavior_fault(self, request: Any) -> Any:
        """Forget a fall."""
        answer, use = (
            pb.ClearBehaviorFaultResponse,
            self._machine.leases.use(request.lease),
        )
        self._machine.fallen &= use.status != use.STATUS_OK
        return answer(lease_use_result=use, status=answer.STATUS_CLEARED)

    def docking_command(self, request: Any) -> Any:
        """Back on to the dock, which it finds by sight, or step off it."""
        machine, chassis, dock = self._machine, self._chassis, self._chassis.spec.dock
        answer = docking.DockingCommandResponse(
            lease_use_result=machine.leases.use(request.lease)
        )
        leaving = request.prep_pose_behavior == docking.PREP_POSE_UNDOCK
        if answer.lease_use_result.status != answer.lease_use_result.STATUS_OK:
            answer.status = answer.STATUS_ERROR_LEASE
        elif not machine.powered or request.clock_identifier not in self.synced:
            answer.status = answer.STATUS_ERROR_SYSTEM
        elif leaving and not machine.docked:
            answer.status = answer.STATUS_ERROR_NOT_DOCKED
        elif (
            dock is None
            or chassis.true.distance(dock.pose.point) > FIDUCIAL_RANGE
            or not (leaving or request.docking_station_id == dock.id)
        ):
            answer.status = answer.STATUS_ERROR_DOCK_NOT_FOUND
        else:
            target = chassis.to_own(dock.approach if leaving else dock.pose)
            answer.status = answer.STATUS_OK
            answer.docking_command_id = machine.begin(
                "undock" if leaving else "dock",
                machine.local(request.end_time),
                Steering(target, DOCKING_SPEED, backwards=not leaving),
            )
            machine.upright, machine.docked, machine.twist = True, False, 0.0
        return answer

    def docking_command_feedback(self, request: Any) -> Any:
        """Say how docking is going, and move its end time if asked."""
        motion, status = self._machine.motion, _DOCKING.STATUS_IN_PROGRESS
        if request.docking_command_id != motion.id:
            status = _DOCKING.STATUS_OLD_DOCKING_COMMAND
        elif motion.kind == "docked":
            status = _DOCKING.STATUS_DOCKED
        elif motion.kind == "undocked":
            status = _DOCKING.STATUS_AT_PREP_POSE
        elif self._chassis.now >= motion.ends:
            status = _DOCKING.STATUS_ERROR_COMMAND_TIMED_OUT
        elif request.HasField("update_docking_params"):
            motion.ends = self._machine.local(request.update_docking_params.end_time)
        return _DOCKING(status=status)

    def get_docking_state(self, request: Any) -> Any:
        """Say whether the robot is on its dock."""
        state = docking.DockState(status=docking.DockState.DOCK_STATUS_UNDOCKED)
        if self._machine.docked and (dock := self._chassis.spec.dock):
            state.status, state.dock_id = state.DOCK_STATUS_DOCKED, dock.id
        return docking.GetDockingStateResponse(dock_state=state)
