"""An account: every request passes its limits and is counted."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import override

from custom_components.docent.ask import Failure, Urgency
from custom_components.docent.ask.places import DEFAULT_PLACES, async_places
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryAuthFailed
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed

from .const import (
    CONF_BASE_URL,
    CONF_CONCURRENT_CALLS,
    CONF_DAILY_TOKENS,
    CONF_PROVIDER,
    DOMAIN,
    LOGGER,
)
from .errors import AgentError, Reason
from .issues import async_report_budget, async_report_model
from .messages import Tokens
from .providers import PRESETS
from .providers.base import Model, Provider
from .usage import ABANDONED, ANSWERED, Usage

LIST_SECONDS = 15

type AgentsConfigEntry = ConfigEntry[Account]


async def async_list_models(
    provider: Provider, *, new_key: bool = False
) -> list[Model]:
    """Return the models, or raise AgentError."""
    with provider.typed_errors():
        async with asyncio.timeout(LIST_SECONDS):
            if new_key:
                await provider.async_check_key()
            try:
                return await provider.async_models()
            except (AttributeError, TypeError) as err:
                # The libraries do not check that an answer has the right shape.
                raise AgentError(Failure.UNAVAILABLE) from err


class Account(DataUpdateCoordinator[list[Model]]):
    """A provider, its list of models, and what has been spent there."""

    config_entry: AgentsConfigEntry

    def __init__(
        self, hass: HomeAssistant, entry: AgentsConfigEntry, provider: Provider
    ) -> None:
        super().__init__(
            hass,
            LOGGER,
            config_entry=entry,
            name=entry.title,
            update_interval=timedelta(hours=12),
        )
        self.provider = provider
        self.usage = Usage(hass, entry.entry_id, entry.data[CONF_PROVIDER])
        self._budget = entry.options.get(CONF_DAILY_TOKENS)
        self._places = async_places(hass, entry.entry_id)
        self._places.limit = int(
            entry.options.get(CONF_CONCURRENT_CALLS, DEFAULT_PLACES)
        )
        self._last_failure: Failure | None = None

    @override
    async def _async_update_data(self) -> list[Model]:
        try:
            return await async_list_models(self.provider)
        except AgentError as err:
            kind = (
                ConfigEntryAuthFailed if err.failure is Failure.AUTH else UpdateFailed
            )
            raise kind(
                translation_domain=DOMAIN, translation_key=err.translation_key
            ) from err

    @property
    def manufacturer(self) -> str | None:
        """Return the provider's name, unless someone else's server speaks for it."""
        data = self.config_entry.data
        preset = PRESETS[data[CONF_PROVIDER]]
        return preset.name if data[CONF_BASE_URL] == preset.base_url else None

    @property
    def over_budget(self) -> bool:
        """Return whether today's tokens are spent."""
        return bool(self._budget and self.usage.tokens_today >= self._budget)

    @callback
    def async_review_budget(self) -> None:
        """Tell the admin while the budget is spent."""
        async_report_budget(self.hass, self.config_entry, spent=self.over_budget)

    @asynccontextmanager
    async def async_request(
        self,
        model: str,
        tokens: Tokens,
        urgency: Urgency,
        deadline: float,
        *,
        spends: bool = True,
    ) -> AsyncIterator[asyncio.Timeout]:
        """Surround one request, whose cost the provider notes in `tokens`."""
        began: float | None = None
        outcome: str = ABANDONED
        try:
            with self.provider.typed_errors():
                async with (
                    asyncio.timeout_at(deadline) as timeout,
                    self._places.async_take(urgency),
                ):
                    if spends and self.over_budget:
                        raise AgentError(Failure.QUOTA, Reason.BUDGET)
                    began = self.hass.loop.time()
                    yield timeout
        except AgentError as err:
            outcome = err.failure
            self._failed(model, err)
            raise
        except asyncio.CancelledError:
            if self.hass.loop.time() >= deadline:
                outcome = Failure.TIMEOUT
            raise
        else:
            outcome = ANSWERED
            if self._last_failure:
                LOGGER.info("%s answers again", self.name)
            self._last_failure = None
        finally:
            if began is not None:
                self.usage.async_record(tokens, self.hass.loop.time() - began, outcome)

    def _failed(self, model: str, error: AgentError) -> None:
        if error.failure is not self._last_failure:
            cause = error.__cause__
            status = getattr(cause, "status_code", None) or getattr(cause, "code", "-")
            LOGGER.warning("%s, model %s, HTTP %s: %s", self.name, model, status, error)
        self._last_failure = error.failure
        if error.failure is Failure.AUTH:
            self.config_entry.async_start_reauth(self.hass)
        elif error.reason is Reason.MODEL_GONE:
            async_report_model(self.hass, self.config_entry, model)
