"""Calls that are not carried out, counted and logged without their content."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
import logging
import time

from custom_components.docent.events.tail import Level, async_note
from homeassistant.core import HomeAssistant

from .. import metrics

_LOGGER = logging.getLogger(__name__)

WINDOW_SECONDS = 300
MAX_REMEMBERED = 10_000


class RefusalError(Exception):
    """A call was not carried out."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        """A stable code."""


class Tally:
    """How a model's calls have fared lately."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._calls: deque[tuple[float, bool]] = deque(maxlen=MAX_REMEMBERED)

    def count(self, tool: str, refused_for: str | None = None) -> None:
        """Record one call. Both arguments must be our own codes."""
        self._calls.append((time.monotonic(), refused_for is not None))
        metrics.TOOL_CALLS.labels(tool).inc()
        if refused_for:
            metrics.TOOL_REFUSALS.labels(tool, refused_for).inc()
            _LOGGER.warning("Refused a call: tool=%s reason=%s", tool, refused_for)
            async_note(
                self._hass, "refused", Level.WARNING, tool=tool, reason=refused_for
            )

    @contextmanager
    def counting(self, tool: str) -> Iterator[None]:
        """Record the call that the block makes."""
        try:
            yield
        except RefusalError as err:
            self.count(tool, err.reason)
            raise
        self.count(tool)

    def refused_percent(self) -> float:
        """Return the share of the last five minutes' calls that were refused."""
        while self._calls and self._calls[0][0] < time.monotonic() - WINDOW_SECONDS:
            self._calls.popleft()
        refused = sum(refused for _, refused in self._calls)
        return round(100 * refused / len(self._calls), 1) if refused else 0.0
