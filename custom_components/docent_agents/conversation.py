"""Agents as conversation entities."""

from typing import Literal, override

from custom_components.docent.ask import Urgency
from homeassistant.components import conversation
from homeassistant.config_entries import ConfigSubentry
from homeassistant.const import CONF_LLM_HASS_API, CONF_PROMPT, MATCH_ALL
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .account import AgentsConfigEntry
from .const import DOMAIN
from .entity import AgentEntity

PARALLEL_UPDATES = 0
ASSIST_SECONDS = 90


async def async_setup_entry(
    hass: HomeAssistant,
    entry: AgentsConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add an entity for each agent."""
    for agent in entry.subentries.values():
        async_add_entities(
            [AgentConversation(entry, agent)], config_subentry_id=agent.subentry_id
        )


class AgentConversation(conversation.ConversationEntity, AgentEntity):
    """Answers tablets, chat rooms and Assist."""

    _attr_name = None
    _attr_supports_streaming = True

    def __init__(self, entry: AgentsConfigEntry, agent: ConfigSubentry) -> None:
        super().__init__(entry, agent)
        if agent.data.get(CONF_LLM_HASS_API):
            self._attr_supported_features = (
                conversation.ConversationEntityFeature.CONTROL
            )

    @property
    @override
    def supported_languages(self) -> Literal["*"]:
        """Return that a model takes any language."""
        return MATCH_ALL

    @override
    async def _async_handle_message(
        self, user_input: conversation.ConversationInput, chat_log: conversation.ChatLog
    ) -> conversation.ConversationResult:
        try:
            await chat_log.async_provide_llm_data(
                user_input.as_llm_context(DOMAIN),
                self._settings.get(CONF_LLM_HASS_API),
                self._settings.get(CONF_PROMPT),
                user_input.extra_system_prompt,
            )
        except conversation.ConverseError as err:
            return err.as_conversation_result()
        deadline = self.hass.loop.time() + ASSIST_SECONDS
        await self._async_answer(chat_log, Urgency.CHAT, deadline)
        return conversation.async_get_result_from_chat_log(user_input, chat_log)
