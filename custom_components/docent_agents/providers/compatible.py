"""Any server that speaks OpenAI's Chat Completions API."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
import json
from typing import Any, override

import openai
from openai.types.chat import ChatCompletionChunk
from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall

from custom_components.docent.ask import Failure, Picture
from homeassistant.util.ulid import ulid_now

from ..errors import AgentError
from ..messages import Message, Reply, Request, Stop, ToolCall, UserMessage
from .base import parse_arguments
from .media import data_url
from .openai_account import OpenAIAccount

# With the reasons that GLM and OpenRouter add.
_STOPS = {
    "content_filter": Stop.REFUSED,
    "length": Stop.CUT_OFF,
    "model_context_window_exceeded": Stop.CUT_OFF,
    "sensitive": Stop.REFUSED,
}
_BREAKDOWNS = ("error", "network_error")
_END_SECONDS = 0.05


class _WholeStream[T](openai.AsyncStream[T]):
    """Reads a response to its end, so that its connection can serve the next request.

    The library hangs up at `[DONE]`, which costs a TLS handshake every time.
    """

    @override
    async def _iter_events(self) -> AsyncIterator[Any]:
        events = super()._iter_events()
        async for event in events:
            if event.data.startswith("[DONE]"):
                with suppress(TimeoutError, openai.APIConnectionError):
                    async with asyncio.timeout(_END_SECONDS):
                        await anext(events, None)
            yield event


class Compatible(OpenAIAccount):
    """Sends only what every such server understands."""

    @override
    async def async_check_key(self) -> None:
        # llama.cpp lists its models to anyone. An empty request costs nothing.
        try:
            await self._client.post("/chat/completions", body={}, cast_to=object)
        except openai.APIStatusError as err:
            if err.status_code == HTTPStatus.UNAUTHORIZED:
                raise

    @override
    async def async_reply(self, request: Request, reply: Reply) -> None:
        body = self._body(request) | {"stream": True}
        stream = await self._async_open(
            request,
            lambda thinking: self._client.post(
                "/chat/completions",
                body=body | thinking,
                cast_to=ChatCompletionChunk,
                stream=True,
                stream_cls=_WholeStream[ChatCompletionChunk],
            ),
        )
        reader = _Reader(reply)
        async with stream:
            async for chunk in stream:
                reader.read(chunk)

    @override
    def _thinking(self, request: Request, *, fussy: bool) -> dict[str, Any]:
        return {}

    def _body(self, request: Request) -> dict[str, Any]:
        system = [{"role": "system", "content": request.system}]
        body: dict[str, Any] = {
            "model": request.model,
            "messages": [
                *(system if request.system.strip() else ()),
                *(part for item in request.messages for part in self._encode(item)),
            ],
            "max_tokens": request.max_tokens,
            "stream_options": {"include_usage": True},
        }
        if request.tools:
            body["tools"] = [
                {
                    "type": "function",
                    "function": {
                        "name": tool.name,
                        "description": tool.description,
                        "parameters": tool.schema,
                    },
                }
                for tool in request.tools
            ]
            if not request.may_call:
                body["tool_choice"] = "none"
        # Many servers take either tools or a format.
        elif request.structure:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": request.structure},
            }
        return body

    def _image_url(self, picture: Picture) -> str:
        return data_url(picture)

    def _encode(self, message: Message) -> Iterator[dict[str, Any]]:
        if isinstance(message, UserMessage):
            images = [
                {"type": "image_url", "image_url": {"url": self._image_url(picture)}}
                for picture in message.pictures
            ]
            parts = [*images, {"type": "text", "text": message.text}]
            yield {"role": "user", "content": parts if images else message.text}
            return
        said: dict[str, Any] = {"role": "assistant", "content": message.text}
        if message.outcomes:
            said["tool_calls"] = [_call(outcome.call) for outcome in message.outcomes]
        yield said | (message.native or {})
        for outcome in message.outcomes:
            yield {
                "role": "tool",
                "tool_call_id": outcome.call.id,
                "content": outcome.json,
            }


def _call(call: ToolCall) -> dict[str, Any]:
    arguments = json.dumps(call.arguments or {}, ensure_ascii=False)
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


@dataclass(slots=True)
class _Draft:
    """A call that is being written."""

    id: str
    name: str = ""
    json: str = ""
    extra: dict[str, Any] = field(default_factory=dict)
    passed_on: bool = False


class _Reader:
    """Pass on each call once it is whole, and keep what has to be sent back."""

    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self._native: dict[str, Any] = {}
        self._drafts: list[_Draft] = []
        self._by_index: dict[int, _Draft] = {}
        self._declined = False
        reply.native = self._native

    def read(self, chunk: ChatCompletionChunk) -> None:
        reply = self._reply
        if usage := chunk.usage:
            details = usage.prompt_tokens_details
            reply.tokens.input = usage.prompt_tokens or 0
            reply.tokens.cached = (details and details.cached_tokens) or 0
            reply.tokens.output = usage.completion_tokens or 0
        if not chunk.choices:
            return
        choice = chunk.choices[0]
        if choice.finish_reason in _BREAKDOWNS:
            raise AgentError(Failure.SERVER)
        if delta := choice.delta:
            self._declined |= bool(delta.refusal)
            self._keep_thinking(delta.model_extra or {})
            reply.add_text(delta.content)
            for piece in delta.tool_calls or ():
                self._extend(piece)
        if choice.finish_reason:
            stop = _STOPS.get(choice.finish_reason, Stop.DONE)
            reply.stop = Stop.REFUSED if self._declined else stop
            for draft in self._drafts:
                if reply.stop is Stop.DONE and not draft.passed_on:
                    self._pass_on(draft, parse_arguments(draft.json.strip() or "{}"))

    def _keep_thinking(self, extra: dict[str, Any]) -> None:
        native = self._native
        if thought := extra.get("reasoning_content"):
            native["reasoning_content"] = native.get("reasoning_content", "") + thought
        # OpenRouter streams one signed block as many fragments.
        for detail in extra.get("reasoning_details") or ():
            kept = native.setdefault("reasoning_details", [])
            key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(
                detail.get("type")
            )
            if (
                key
                and kept
                and all(
                    kept[-1].get(name) == detail.get(name) for name in ("type", "index")
                )
            ):
                whole = (kept[-1].get(key) or "") + (detail.get(key) or "")
                kept[-1] |= {k: v for k, v in detail.items() if v} | {key: whole}
            else:
                kept.append(detail)

    def _extend(self, piece: ChoiceDeltaToolCall) -> None:
        draft = self._by_index.get(piece.index)
        name = piece.function and piece.function.name
        # Some servers give every call the same index, or the same id, or neither.
        if draft is None or (name and draft.passed_on and piece.id != draft.id):
            taken = any(other.id == piece.id for other in self._drafts)
            draft = _Draft(piece.id if piece.id and not taken else ulid_now())
            self._by_index[piece.index] = draft
            self._drafts.append(draft)
        # Gemini's thought signatures come here.
        draft.extra |= piece.model_extra or {}
        draft.name = draft.name or name or ""
        draft.json += (piece.function and piece.function.arguments) or ""
        if (
            draft.name
            and not draft.passed_on
            and draft.json.rstrip().endswith("}")
            # Some servers open with an empty object and then send the real one.
            and (arguments := parse_arguments(draft.json))
        ):
            self._pass_on(draft, arguments)

    def _pass_on(self, draft: _Draft, arguments: dict[str, Any] | None) -> None:
        draft.passed_on = True
        call = ToolCall(draft.id, draft.name, arguments)
        self._native.setdefault("tool_calls", []).append(draft.extra | _call(call))
        self._reply.add_call(call)
