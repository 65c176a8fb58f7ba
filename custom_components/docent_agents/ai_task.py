"""Agents as AI task entities."""

from typing import Any, override

import probatio

from custom_components.docent.ask import Failure, Urgency
from custom_components.docent.ask.screening import strip_thinking
from homeassistant.components import ai_task, conversation
from homeassistant.config_entries import ConfigSubentry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util.json import json_loads_object

from .account import AgentsConfigEntry
from .attempts import Attempts
from .const import CONF_IMAGE_MODEL
from .entity import AgentEntity
from .errors import AgentError, Reason
from .tool_loop import json_schema

PARALLEL_UPDATES = 0
TASK_SECONDS = 300


async def async_setup_entry(
    hass: HomeAssistant,
    entry: AgentsConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add an entity for each agent."""
    for agent in entry.subentries.values():
        async_add_entities(
            [AgentTask(entry, agent)], config_subentry_id=agent.subentry_id
        )


class AgentTask(ai_task.AITaskEntity, AgentEntity):
    """Makes data and images for automations."""

    _attr_translation_key = "task"
    _attr_supported_features = (
        ai_task.AITaskEntityFeature.GENERATE_DATA
        | ai_task.AITaskEntityFeature.SUPPORT_ATTACHMENTS
    )

    def __init__(self, entry: AgentsConfigEntry, agent: ConfigSubentry) -> None:
        super().__init__(entry, agent)
        if agent.data.get(CONF_IMAGE_MODEL):
            self._attr_supported_features |= ai_task.AITaskEntityFeature.GENERATE_IMAGE

    @override
    async def _async_generate_data(
        self, task: ai_task.GenDataTask, chat_log: conversation.ChatLog
    ) -> ai_task.GenDataTaskResult:
        deadline = self.hass.loop.time() + TASK_SECONDS
        schema = json_schema(task.structure, None) if task.structure else None
        text = await self._async_answer(chat_log, Urgency.BACKGROUND, deadline, schema)
        if task.structure is None:
            return ai_task.GenDataTaskResult(chat_log.conversation_id, text)
        try:
            data = _fit(text, task.structure)
        except (ValueError, probatio.Invalid) as fault:
            # The tools have had their turn, and must not run again for a correction.
            chat_log.llm_api = None
            chat_log.async_add_user_content(
                conversation.UserContent(
                    f"That does not fit the schema: {fault}. Send the corrected JSON.",
                    task.attachments,
                )
            )
            text = await self._async_answer(
                chat_log, Urgency.BACKGROUND, deadline, schema
            )
            try:
                data = _fit(text, task.structure)
            except (ValueError, probatio.Invalid) as err:
                raise AgentError(Failure.EMPTY, Reason.STRUCTURE) from err
        return ai_task.GenDataTaskResult(chat_log.conversation_id, data)

    @override
    async def _async_generate_image(
        self, task: ai_task.GenImageTask, chat_log: conversation.ChatLog
    ) -> ai_task.GenImageTaskResult:
        model = self._settings[CONF_IMAGE_MODEL]
        deadline = self.hass.loop.time() + TASK_SECONDS
        references = await self._async_pictures(chat_log.content[-1])
        attempts = Attempts(self._account, model, None, Urgency.BACKGROUND, deadline)
        image = await attempts.async_draw(task.instructions, references)
        return ai_task.GenImageTaskResult(
            image.data, chat_log.conversation_id, image.mime_type, model=model
        )


def json_object_in(text: str) -> dict[str, Any]:
    """Return the object in a reply, which may have a fence or a sentence around it."""
    text = strip_thinking(text)
    return json_loads_object(text[text.find("{") : text.rfind("}") + 1])


def _fit(text: str, structure: probatio.Schema) -> Any:
    """Return validated data. Not every provider enforces a schema."""
    data = json_object_in(text)
    return structure({key: value for key, value in data.items() if value is not None})
