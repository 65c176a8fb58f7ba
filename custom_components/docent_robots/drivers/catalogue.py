"""Which driver serves which model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..registry.spec import Model, Spec
from . import Driver, Link
from .ros2 import bridge, driver as ros2
from .spot import driver as spot, session as spot_session


@dataclass(frozen=True)
class Entry:
    """How to drive a model, and how to try its settings. Both block."""

    driver: Callable[[Spec, Link], Driver]
    probe: Callable[[Mapping[str, Any]], None]


DRIVERS = {
    Model.SPOT: Entry(spot.SpotDriver, spot_session.probe),
    Model.ROS2: Entry(ros2.RosDriver, bridge.probe),
}
