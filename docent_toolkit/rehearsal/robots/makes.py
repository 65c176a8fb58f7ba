"""Which simulator stands in for which model."""

from custom_components.docent_robots.registry.spec import Model

from .chassis import Chassis
from .ros2.server import RosSimulator
from .spot.server import SpotSimulator

type Simulator = SpotSimulator | RosSimulator


def simulate(
    chassis: Chassis, password: str, keys: tuple[str, str] | None = None
) -> Simulator:
    """Put a chassis behind its model's protocol."""
    if chassis.spec.model is Model.SPOT:
        return SpotSimulator(chassis, password, keys)
    return RosSimulator(chassis)
