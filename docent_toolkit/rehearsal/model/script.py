"""What a script reads and writes, whichever provider's protocol carried it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Prompt:
    """The parts of a request that a script reads."""

    system: str
    text: str
    """The last user message."""
    tools: Sequence[str] = ()
    results: Sequence[str] = ()
    """What this turn's tool calls have returned so far."""
    pictures: int = 0


@dataclass(frozen=True)
class ToolCall:
    """One call in a reply."""

    name: str
    input: Mapping[str, Any]
    raw: str | None = None
    """What is written in place of the arguments' JSON, to rehearse a broken call."""


@dataclass(frozen=True)
class Reply:
    """One scripted reply."""

    text: str = ""
    tools: Sequence[ToolCall] = ()
    status: int | None = None
    """An HTTP status to fail with."""
    hang: bool = False
    thinking: str = ""
    stop: str | None = None
    """A stop reason in the provider's own words, in place of the natural one."""
    broken: bool = False
    """Whether the connection drops after the content, before the stop reason."""
    error: str | None = None
    """With `status`, the provider's own error code. Without, an error in mid-stream."""
    retry_after: str | None = None
