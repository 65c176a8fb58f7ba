"""What an account has used: the sensors' figures, the budget and the metrics."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from prometheus_client import Counter, Histogram

from custom_components.docent.ask import Failure
from custom_components.docent.metrics import REGISTRY
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.event import async_track_time_change
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util
from homeassistant.util.signal_type import SignalType

from .const import DOMAIN, LOGGER
from .messages import Tokens

STORAGE_VERSION = 1
PUBLISH_SECONDS = 1
SAVE_SECONDS = 10

ANSWERED = "ok"
ABANDONED = "abandoned"

_REQUESTS = Counter(
    "docent_llm_requests",
    "Requests to a model, by outcome",
    ["provider", "outcome"],
    registry=REGISTRY,
)
_TOKENS = Counter(
    "docent_llm_tokens", "Tokens used", ["provider", "kind"], registry=REGISTRY
)
_LATENCY = Histogram(
    "docent_llm_request_seconds",
    "Time from a request to the end of its reply",
    ["provider"],
    buckets=(0.1, 0.25, 0.5, 1, 1.5, 2.5, 5, 10, 30, 60),
    registry=REGISTRY,
)


@dataclass(slots=True)
class Totals:
    """The stored counts."""

    requests: int = 0
    failures: dict[str, int] = field(default_factory=dict)
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    day: str = ""
    day_tokens: int = 0


def usage_store(hass: HomeAssistant, entry_id: str) -> Store[dict[str, Any]]:
    """Return where an account's counts are kept."""
    return Store(hass, STORAGE_VERSION, f"{DOMAIN}.{entry_id}")


class Usage:
    """Counts that outlive a restart, so that a restart does not renew the budget."""

    def __init__(self, hass: HomeAssistant, entry_id: str, provider: str) -> None:
        self.totals = Totals()
        self.latency: float | None = None
        self.signal: SignalType[()] = SignalType(f"{DOMAIN}_usage_{entry_id}")
        self._hass = hass
        self._provider = provider
        self._store = usage_store(hass, entry_id)
        self._stop_clock: CALLBACK_TYPE = lambda: None
        self._unsaved = False
        # A busy account would otherwise write a dozen states for every message.
        self._publisher = Debouncer(
            hass,
            LOGGER,
            cooldown=PUBLISH_SECONDS,
            immediate=False,
            function=self._publish,
        )

    @property
    def tokens_today(self) -> int:
        """Return the input and output tokens since local midnight."""
        return self.totals.day_tokens if self.totals.day == _today() else 0

    async def async_start(self) -> None:
        """Read the stored counts."""
        self.totals = Totals(**await self._store.async_load() or {})
        self._stop_clock = async_track_time_change(self._hass, self._publish, 0, 0, 0)

    async def async_stop(self) -> None:
        """Write the counts."""
        self._stop_clock()
        self._publisher.async_shutdown()
        await self._store.async_save(self._stored())

    @callback
    def async_record(self, tokens: Tokens, seconds: float, outcome: str) -> None:
        """Count one request, whose outcome is a Failure, ANSWERED or ABANDONED."""
        totals = self.totals
        totals.requests += 1
        totals.input_tokens += tokens.input
        totals.cached_tokens += tokens.cached
        totals.output_tokens += tokens.output
        totals.day_tokens = (
            self.tokens_today + tokens.input + tokens.output + tokens.unreported
        )
        totals.day = _today()
        for kind in ("input", "cached", "output"):
            _TOKENS.labels(self._provider, kind).inc(getattr(tokens, kind))
        _REQUESTS.labels(self._provider, outcome).inc()
        if isinstance(outcome, Failure):
            totals.failures[outcome] = totals.failures.get(outcome, 0) + 1
        elif outcome == ANSWERED:
            self.latency = seconds
            _LATENCY.labels(self._provider).observe(seconds)
        self._publisher.async_schedule_call()
        # Asking again would put the write off for as long as the account is busy.
        if not self._unsaved:
            self._unsaved = True
            self._store.async_delay_save(self._stored, SAVE_SECONDS)

    def _stored(self) -> dict[str, Any]:
        self._unsaved = False
        return asdict(self.totals)

    @callback
    def _publish(self, _now: datetime | None = None) -> None:
        async_dispatcher_send(self._hass, self.signal)


def _today() -> str:
    return dt_util.now().date().isoformat()
