"""Decide what the rehearsal model says next, and how fast."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterable, Mapping
import json
import math
from typing import Any

import probatio

from custom_components.docent.site.values import number

from . import chat_script, media_script, visit_script
from .script import Prompt, Reply, ToolCall

MAX_KEPT = 1000
TOKEN_BYTES = 4
# Providers cache no shorter prefix.
MIN_CACHED_TOKENS = 512

_CALL = probatio.Schema(
    {
        probatio.Required("name"): str,
        probatio.Optional("input", default=dict): dict,
        probatio.Optional("raw"): str,
    }
)
_REPLY = probatio.Schema(
    {
        probatio.Optional("text"): str,
        probatio.Optional("tools"): [_CALL],
        probatio.Optional("status"): probatio.All(int, probatio.Range(400, 599)),
        probatio.Optional("hang"): bool,
        probatio.Optional("thinking"): str,
        probatio.Optional("stop"): str,
        probatio.Optional("broken"): bool,
        probatio.Optional("error"): str,
        probatio.Optional("retry_after"): probatio.Coerce(str),
    }
)
SCRIPT = probatio.Schema(
    {
        probatio.Required("replies"): [_REPLY],
        probatio.Optional("ttft"): probatio.Maybe(
            probatio.All(number, probatio.Range(0, 3600))
        ),
        probatio.Optional("rate"): probatio.Maybe(
            probatio.All(number, probatio.Range(min=0))
        ),
    }
)


def count_tokens(text: str) -> int:
    """Return a text's length in the rehearsal's tokens."""
    return math.ceil(len(text.encode(errors="replace")) / TOKEN_BYTES)


class Pace:
    """The clock of one reply, which follows the tokens that it emits."""

    def __init__(self, ttft: float, rate: float | None) -> None:
        self.tokens = 0
        self._rate = rate
        self._first = asyncio.get_running_loop().time() + ttft

    async def async_spend(self, tokens: int) -> None:
        """Wait until this many more tokens are due."""
        self.tokens += tokens
        due = self._first + (self.tokens / self._rate if self._rate else 0)
        if (wait := due - asyncio.get_running_loop().time()) > 0:
            await asyncio.sleep(wait)

    async def async_pieces(self, text: str) -> AsyncIterator[str]:
        """Give a text out token by token, or whole when there is no rate."""
        piece = ""
        for part in text if self._rate else (text,):
            if piece and count_tokens(piece + part) > 1:
                await self.async_spend(1)
                yield piece
                piece = ""
            piece += part
        if piece:
            await self.async_spend(count_tokens(piece))
            yield piece


class Director:
    """The script and the record, which every provider's server shares."""

    def __init__(self) -> None:
        self.requests: deque[Any] = deque(maxlen=MAX_KEPT)
        """The bodies received, refused ones included."""
        self.prompts: deque[Prompt] = deque(maxlen=MAX_KEPT)
        """The accepted requests, whichever protocol carried them."""
        self._replies: deque[Reply] = deque()
        self._ttft = 0.0
        self._rate: float | None = None
        self._prefixes: deque[int] = deque(maxlen=MAX_KEPT)

    def script(
        self,
        replies: Iterable[Mapping[str, Any]],
        ttft: float | None = None,
        rate: float | None = None,
    ) -> None:
        """Set the next replies, as `PUT /model` does. The last one repeats."""
        self._replies = deque(
            Reply(**reply | {"tools": [ToolCall(**c) for c in reply.get("tools", ())]})
            for reply in map(_REPLY, replies)
        )
        self._ttft, self._rate = ttft or 0.0, rate

    def next_reply(self, prompt: Prompt) -> tuple[Reply, Pace]:
        """Consume one reply."""
        self.prompts.append(prompt)
        if len(self._replies) > 1:
            reply = self._replies.popleft()
        elif self._replies:
            reply = self._replies[0]
        elif media_script.recognises(prompt):
            reply = media_script.improvise(prompt)
        elif visit_script.recognises(prompt):
            reply = visit_script.improvise(prompt)
        else:
            reply = chat_script.improvise(prompt)
        return reply, Pace(self._ttft, self._rate)

    def input_tokens(self, prefix: str, rest: Any) -> tuple[int, int]:
        """Return a request's tokens, and its prefix's if those bytes came before."""
        fixed = count_tokens(prefix)
        total = fixed + count_tokens(json.dumps(rest))
        if hash(prefix) in self._prefixes:
            return total, fixed
        if fixed >= MIN_CACHED_TOKENS:
            self._prefixes.append(hash(prefix))
        return total, 0
