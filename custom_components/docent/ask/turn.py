"""Run one turn of any conversation agent on the caller's prompt and tools.

`async_converse` would drop the caller's tools and offer the agent's own, which by
default control the house, and it keeps a copy of the words. So a turn brings its own
chat log. This is the only file that touches core's unexported `current_chat_log`.
"""

import asyncio
from dataclasses import dataclass
from typing import override

from homeassistant.components import conversation
from homeassistant.components.conversation.chat_log import current_chat_log
from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import llm
from homeassistant.util.ulid import ulid_now

from ..const import DOMAIN
from .question import Answer, AskError, Failure, Question
from .tools import CallerAPI, GuardedTools


@dataclass(kw_only=True)
class Turn(conversation.ChatLog):
    """A chat log that keeps the caller's prompt and tools over the agent's own."""

    question: Question
    tools: GuardedTools
    provided: bool = False

    @override
    async def async_provide_llm_data(
        self,
        llm_context: llm.LLMContext,
        user_llm_hass_api: str | list[str] | llm.API | None = None,
        user_llm_prompt: str | None = None,
        user_extra_system_prompt: str | None = None,
    ) -> None:
        """Ignore the agent's own prompt and APIs."""
        self.provided = True
        self.llm_api = self.tools if self.tools.tools else None
        self.llm_input_provided_index = len(self.content)


async def async_ask(hass: HomeAssistant, question: Question) -> Answer:
    """Return the agent's answer, or raise AskError."""
    agent = conversation.async_get_agent(hass, question.agent_id)
    if agent is None or question.agent_id == conversation.HOME_ASSISTANT_AGENT:
        raise AskError(Failure.UNAVAILABLE)
    user_input = conversation.ConversationInput(
        text=question.text,
        context=Context(),
        # Core replaces an id that is a bare ULID, and the log with it.
        conversation_id=(conversation_id := f"{DOMAIN}-{ulid_now()}"),
        device_id=None,
        satellite_id=None,
        language=question.language or hass.config.language,
        agent_id=question.agent_id,
    )
    tools = GuardedTools(
        CallerAPI(hass=hass, id=DOMAIN, name="Docent"),
        "",
        user_input.as_llm_context(DOMAIN),
        list(question.tools),
        remaining=question.max_calls,
    )
    content: list[conversation.Content] = [
        conversation.SystemContent(question.instructions)
    ]
    for exchange in question.history:
        content.append(conversation.UserContent(exchange.said))
        content.append(
            conversation.AssistantContent(question.agent_id, exchange.answered)
        )
    content.append(conversation.UserContent(question.text))
    turn = Turn(hass, conversation_id, content, question=question, tools=tools)
    token = current_chat_log.set(turn)
    try:
        async with asyncio.timeout(question.timeout):
            result = await agent.async_process(user_input)
    except TimeoutError as err:
        raise AskError(Failure.TIMEOUT, tools.calls) from err
    except HomeAssistantError as err:
        failure = err.failure if isinstance(err, AskError) else Failure.SERVER
        raise AskError(failure, tools.calls) from err
    finally:
        tools.remaining = 0
        current_chat_log.reset(token)
    if not turn.provided:
        raise AskError(Failure.UNAVAILABLE)
    if result.response.error_code:
        raise AskError(Failure.SERVER, tools.calls)
    text = result.response.speech.get("plain", {}).get("speech", "")
    if not text.strip() and not tools.calls:
        raise AskError(Failure.EMPTY)
    return Answer(text, tools.calls)
