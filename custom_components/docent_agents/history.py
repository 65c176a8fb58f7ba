"""Turn a chat log into messages that every provider accepts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
import re

from homeassistant.components import conversation
from homeassistant.helpers import llm
from homeassistant.helpers.json import json_dumps

from .messages import Message, ModelMessage, ToolCall, ToolOutcome, UserMessage

MAX_TURNS = 40
MAX_CHARACTERS = 100_000
# Dropping one turn each time would change the cached prefix each time.
TRIM_STEP = 10
NO_WORDS = "(no words)"

# What core's `llm.DATE_TIME_PROMPT` renders to.
_CLOCK = re.compile(r"\nCurrent time is [\d:]+\. Today's date is [\d-]+\.")


def split_clock(system: str) -> tuple[str, str]:
    """Return a system prompt without the time that core put in it, and that time."""
    if match := _CLOCK.search(system):
        return system[: match.start()] + system[match.end() :], match[0].strip()
    return system, ""


def outcome_of(call: ToolCall, result: llm.ToolResult) -> ToolOutcome:
    """Return a result as a model reads it."""
    return ToolOutcome(call, json_dumps(result.data), result.error)


def to_messages(content: Sequence[conversation.Content]) -> list[Message]:
    """Return the latest whole turns, each opened by a user and closed by the model.

    Thinking and pictures stay behind: providers need neither from a finished turn.
    """
    turns: list[list[Message]] = []
    for message in _messages(content):
        last = turns[-1][-1] if turns else None
        if isinstance(message, UserMessage):
            if isinstance(last, UserMessage):
                turns[-1][-1] = UserMessage(f"{last.text}\n\n{message.text}")
                continue
            if last and last.outcomes:
                turns[-1].append(ModelMessage(NO_WORDS))
            turns.append([message])
        elif last is None:
            # A satellite can open a conversation; a model cannot.
            turns.append([UserMessage(NO_WORDS), message])
        elif isinstance(last, ModelMessage) and not last.outcomes:
            text = f"{last.text}\n\n{message.text}".strip()
            turns[-1][-1] = replace(message, text=text)
        else:
            turns[-1].append(message)
    return [message for turn in _trim(turns) for message in turn]


def _messages(content: Sequence[conversation.Content]) -> Iterator[Message]:
    # Another agent's ids may repeat, or hold characters that this provider refuses.
    ids = (f"call{number:05}" for number in count())
    for index, item in enumerate(content):
        if isinstance(item, conversation.UserContent):
            yield UserMessage(
                _whole(item.content) if item.content.strip() else NO_WORDS
            )
        elif isinstance(item, conversation.AssistantContent):
            results = dict(_results_after(content, index))
            outcomes = [
                outcome_of(
                    ToolCall(next(ids), call.tool_name, call.tool_args),
                    results[call.id],
                )
                for call in item.tool_calls or ()
                if call.id in results and not call.external
            ]
            if (text := _whole(item.content or "").strip()) or outcomes:
                yield ModelMessage(text, outcomes)


def _whole(text: str) -> str:
    """Replace half an emoji, which a client that cuts text leaves and UTF-8 refuses."""
    return text.encode(errors="replace").decode()


def _results_after(
    content: Sequence[conversation.Content], index: int
) -> Iterator[tuple[str, llm.ToolResult]]:
    for later in range(index + 1, len(content)):
        if not isinstance(item := content[later], conversation.ToolResultContent):
            return
        yield item.tool_call_id, item.result


def _trim(turns: list[list[Message]]) -> list[list[Message]]:
    excess = max(0, len(turns) - MAX_TURNS)
    first = -(-excess // TRIM_STEP) * TRIM_STEP
    sizes = [sum(map(_size, turn)) for turn in turns]
    size = sum(sizes[first:])
    while size > MAX_CHARACTERS and first < len(turns) - 1:
        size -= sizes[first]
        first += 1
    return turns[first:]


def _size(message: Message) -> int:
    outcomes = message.outcomes if isinstance(message, ModelMessage) else ()
    return len(message.text) + sum(len(outcome.json) for outcome in outcomes)
