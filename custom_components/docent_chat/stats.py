"""What a bot has done since it started, for its sensors, `status` and Prometheus."""

from collections import Counter, deque
from collections.abc import Callable
import logging
import statistics

from prometheus_client import Counter as PrometheusCounter, Histogram

from custom_components.docent.metrics import REGISTRY
from homeassistant.core import HomeAssistant
from homeassistant.helpers.debounce import Debouncer

from .traces import CONFIRMED, Stage, Trace

_LOGGER = logging.getLogger(__name__)

_REQUESTS = PrometheusCounter(
    "docent_chat_requests",
    "Chat requests that have ended.",
    ["platform", "kind", "reason"],
    registry=REGISTRY,
)
_SECONDS = Histogram(
    "docent_chat_reply_seconds",
    "Time from a question to its confirmed answer.",
    ["platform"],
    buckets=(0.01, 0.05, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120),
    registry=REGISTRY,
)

_ON_PURPOSE = frozenset({"wait", "ignore", "done", "cancelled", "permission_changed"})


def _outcome(trace: Trace) -> str:
    if trace.reason == CONFIRMED:
        return "answered"
    if trace.stage is Stage.ADMISSION:
        return "limited"
    if trace.stage is Stage.SAFETY:
        return "filtered"
    if trace.reason in _ON_PURPOSE or trace.stage in (Stage.RECEIVED, Stage.POLICY):
        return "skipped"
    return "failed"


class Stats:
    """Counts and times. Sensors hear of them once a second, to spare the recorder."""

    def __init__(
        self, hass: HomeAssistant, platform: str, on_change: Callable[[], None]
    ) -> None:
        self.counts = Counter[str]()
        self._platform = platform
        self._seconds = deque[float](maxlen=100)
        self.debouncer = Debouncer(
            hass, _LOGGER, cooldown=1, immediate=False, function=on_change
        )

    @property
    def latency(self) -> float | None:
        """Return the median seconds from question to answer, of the last hundred."""
        return statistics.median(self._seconds) if self._seconds else None

    def changed(self) -> None:
        """Have the sensors read again."""
        self.debouncer.async_schedule_call()

    def record(self, trace: Trace) -> None:
        """Count a request that has ended."""
        self.counts[_outcome(trace)] += 1
        _REQUESTS.labels(self._platform, trace.kind, trace.reason).inc()
        if trace.engine and trace.reason == CONFIRMED and trace.seconds is not None:
            self._seconds.append(trace.seconds)
            _SECONDS.labels(self._platform).observe(trace.seconds)
        self.changed()
