"""The stable codes that say why a command waited, was refused or ended."""

from enum import StrEnum, auto


class Reason(StrEnum):
    """Automations match on these, so a code never changes its meaning."""

    # The command
    UNKNOWN_ROBOT = auto()
    UNSUPPORTED = auto()
    INVALID_PARAMS = auto()
    NOT_FOR_MODELS = auto()
    DUPLICATE = auto()
    OUTSIDE_FENCE = auto()
    KEEP_OUT = auto()
    NO_ROUTE = auto()

    # The queue
    QUEUE_FULL = auto()
    TOO_LATE = auto()
    REPLACED = auto()
    PREEMPTED = auto()
    STOPPED = auto()
    SESSION_ENDED = auto()
    ATTACHED_ELSEWHERE = auto()
    SHUTDOWN = auto()

    # The robot
    LATCHED = auto()
    OFFLINE = auto()
    OUT_OF_SERVICE = auto()
    LOW_BATTERY = auto()
    NOT_ANCHORED = auto()
    POSE_UNCERTAIN = auto()
    OFF_LIMITS = auto()
    STILL_MOVING = auto()
    BUTTON_PRESSED = auto()

    # Faults that a driver reports
    CONTROL_LOST = auto()
    AWAITING_CONTROL = auto()
    ROBOT_ESTOP = auto()
    FALLEN = auto()
    SYSTEM_FAULT = auto()
    DEADMAN_SILENT = auto()
    CLOCK_FAULT = auto()

    # What holds up a movement
    PERSON_NEAR = auto()
    ROBOT_NEAR = auto()
    ROUTE_OCCUPIED = auto()
    BLOCKED = auto()
    NO_CAMERAS = auto()
    NOT_IN_VIEW = auto()
    VISITOR_LOST = auto()
    TELEMETRY_LATE = auto()
    BROKER_LOST = auto()
    BUTTON_UNKNOWN = auto()

    # How it went
    ROBOT_REFUSED = auto()
    MOTOR_LOCKOUT = auto()
    TIMED_OUT = auto()
    INTERRUPTED = auto()
    INTERNAL_ERROR = auto()
    GOAL_MOVED = auto()
    PARTIAL = auto()


FAULTS = (
    Reason.CONTROL_LOST,
    Reason.AWAITING_CONTROL,
    Reason.ROBOT_ESTOP,
    Reason.FALLEN,
    Reason.SYSTEM_FAULT,
    Reason.DEADMAN_SILENT,
    Reason.CLOCK_FAULT,
)

HOLDUPS = (
    Reason.PERSON_NEAR,
    Reason.ROBOT_NEAR,
    Reason.ROUTE_OCCUPIED,
    Reason.BLOCKED,
    Reason.NOT_IN_VIEW,
    Reason.VISITOR_LOST,
    Reason.TELEMETRY_LATE,
    Reason.BROKER_LOST,
    Reason.BUTTON_UNKNOWN,
    Reason.OUTSIDE_FENCE,
)
