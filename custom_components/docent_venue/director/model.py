"""The venue's agent, behind a breaker so that no visitor waits for a dead provider."""

import asyncio
from collections.abc import Sequence
import logging
import time

from custom_components.docent.ask import (
    Answer,
    AskError,
    Failure,
    Question,
    Urgency,
    async_ask,
)
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import llm
from homeassistant.helpers.dispatcher import async_dispatcher_send

from ..settings import Settings
from ..signals import VENUE_CHANGED

_LOGGER = logging.getLogger(__name__)

MIN_PAUSE = 2
MAX_PAUSE = 60
PROBE = "Reply with the word OK."

_ALIVE = (Failure.EMPTY, Failure.REFUSED)


class Model:
    """Asks the agent. After a failure, only a probe asks until it answers again."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, settings: Settings
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._settings = settings
        self._down_since: float | None = None
        self._probe_at = 0.0
        self._probe: asyncio.Task[None] | None = None

    @property
    def down(self) -> bool:
        """Return whether the provider failed and has not answered since."""
        return self._down_since is not None

    async def async_ask(
        self,
        instructions: str,
        text: str,
        language: str | None = None,
        tools: Sequence[llm.Tool] = (),
        urgency: Urgency = Urgency.VISITOR,
    ) -> Answer:
        """Return the agent's answer, or raise AskError."""
        question = Question(
            agent_id=self._settings.agent_id or "",
            instructions=instructions,
            text=text,
            tools=tools,
            acts_only=bool(tools),
            language=language,
            urgency=urgency,
            timeout=self._settings.answer_seconds,
        )
        try:
            answer = await async_ask(self._hass, question)
        except AskError as err:
            self._async_set(None if err.failure in _ALIVE or err.calls else err.failure)
            raise
        self._async_set(None)
        return answer

    @callback
    def async_probe(self) -> None:
        """See whether a provider that is down has come back, when that is due."""
        busy = self._probe and not self._probe.done()
        if self.down and not busy and time.monotonic() >= self._probe_at:
            self._probe = self._entry.async_create_background_task(
                self._hass, self._async_try(), "probe"
            )

    async def _async_try(self) -> None:
        try:
            await self.async_ask(PROBE, PROBE, urgency=Urgency.BACKGROUND)
        except AskError as err:
            _LOGGER.debug("The probe got no answer: %s", err.failure)

    @callback
    def _async_set(self, failure: Failure | None) -> None:
        was_down, now = self.down, time.monotonic()
        if failure is None:
            self._down_since = None
        else:
            self._down_since = self._down_since or now
            pause = min(max((now - self._down_since) / 10, MIN_PAUSE), MAX_PAUSE)
            self._probe_at = now + pause
        if self.down == was_down:
            return
        if failure:
            _LOGGER.warning("The agent is down (%s); playbooks take over", failure)
        else:
            _LOGGER.info("The agent answers again")
        async_dispatcher_send(self._hass, VENUE_CHANGED)
