"""The robots' Prometheus metrics."""

from prometheus_client import Counter, Gauge

from custom_components.docent.metrics import REGISTRY

ACKS = Counter(
    "docent_robot_commands_total",
    "Acknowledgements of robot commands.",
    ["robot", "capability", "status", "reason"],
    registry=REGISTRY,
)
TRIPS = Counter(
    "docent_robot_interlock_trips_total",
    "Times that a robot's interlock latched.",
    ["robot", "source"],
    registry=REGISTRY,
)


def _gauge(name: str, meaning: str) -> Gauge:
    return Gauge(f"docent_robot_{name}", meaning, ["robot"], registry=REGISTRY)


ONLINE = _gauge("online", "Whether its telemetry is under 2 s old.")
LATCHED = _gauge("latched", "Whether its interlock is latched.")
FAULTS = _gauge("faults", "Faults that it reports.")
BATTERY = _gauge("battery_percent", "Its charge.")
UNCERTAINTY = _gauge("uncertainty_metres", "How wrong its position may be.")
GAUGES = (ONLINE, LATCHED, FAULTS, BATTERY, UNCERTAINTY)
