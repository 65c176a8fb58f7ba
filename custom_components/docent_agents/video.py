"""The agents' side of the VideoMaker contract."""

from contextlib import AbstractAsyncContextManager

from custom_components.docent.ask import Failure, Urgency
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from .account import Account
from .const import CONF_VIDEO_MODEL, DOMAIN
from .errors import AgentError, Reason
from .messages import Tokens

REQUEST_SECONDS = 120


class Videos:
    """Orders and collects clips through an agent's account."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass

    def can_make(self, agent_id: str) -> bool:
        """Return whether this agent makes videos right now."""
        return self._find(agent_id) is not None

    async def async_start(self, agent_id: str, prompt: str) -> str:
        """Order a clip and return the job's id."""
        account, model = self._require(agent_id)
        async with self._request(account, model, spends=True):
            return await account.provider.async_order_video(model, prompt)

    async def async_collect(self, agent_id: str, job_id: str) -> bytes | None:
        """Return the clip, or None while it is being made."""
        account, model = self._require(agent_id)
        async with self._request(account, model, spends=False):
            return await account.provider.async_collect_video(job_id)

    def _request(
        self, account: Account, model: str, *, spends: bool
    ) -> AbstractAsyncContextManager[object]:
        deadline = self._hass.loop.time() + REQUEST_SECONDS
        return account.async_request(
            model, Tokens(), Urgency.BACKGROUND, deadline, spends=spends
        )

    def _require(self, agent_id: str) -> tuple[Account, str]:
        if (found := self._find(agent_id)) is None:
            raise AgentError(Failure.UNAVAILABLE, Reason.NO_VIDEO)
        return found

    def _find(self, agent_id: str) -> tuple[Account, str] | None:
        entity = er.async_get(self._hass).async_get(agent_id)
        for entry in self._hass.config_entries.async_loaded_entries(DOMAIN):
            agent = entity and entry.subentries.get(entity.config_subentry_id or "")
            if agent and (model := agent.data.get(CONF_VIDEO_MODEL)):
                return entry.runtime_data, model
        return None
