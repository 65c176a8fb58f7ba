"""OpenAI and Grok, through the Responses API.

Chat Completions will not do: there, current OpenAI models refuse tools unless their
reasoning is off, and neither provider searches the web beside the caller's tools.
"""

from base64 import b64decode
from collections.abc import Iterator
import json
import mimetypes
from typing import Any, override

from openai.types import ImagesResponse
from openai.types.responses import Response, ResponseStreamEvent

from custom_components.docent.ask import Failure, Picture

from ..errors import AgentError, Reason
from ..messages import Message, Reply, Request, Stop, Tokens, ToolCall, UserMessage
from .base import parse_arguments
from .media import as_picture, data_url
from .openai_account import OpenAIAccount, explain_code


class OpenAI(OpenAIAccount):
    """An OpenAI account."""

    @override
    async def async_reply(self, request: Request, reply: Reply) -> None:
        body = _body(request)
        stream = await self._async_open(
            request,
            lambda thinking: self._responses.create(
                model=request.model, stream=True, extra_body=body | thinking
            ),
        )
        reader = _Reader(reply)
        async with stream:
            async for event in stream:
                reader.read(event)

    @override
    def _thinking(self, request: Request, *, fussy: bool) -> dict[str, Any]:
        return {} if fussy else {"reasoning": {"effort": request.effort.value}}

    @override
    async def async_draw(
        self, model: str, prompt: str, references: list[Picture], tokens: Tokens
    ) -> Picture:
        made = await self._async_images(model, prompt, references)
        if made.usage:
            tokens.input = made.usage.input_tokens or 0
            tokens.output = made.usage.output_tokens or 0
        return as_picture(b64decode((made.data and made.data[0].b64_json) or ""))

    async def _async_images(
        self, model: str, prompt: str, references: list[Picture]
    ) -> ImagesResponse:
        if not references:
            return await self._images.generate(model=model, prompt=prompt)
        files = [
            (f"image{mimetypes.guess_extension(r.mime_type)}", r.data, r.mime_type)
            for r in references
        ]
        return await self._images.edit(model=model, prompt=prompt, image=files)


class Grok(OpenAI):
    """An xAI account."""

    @override
    def _thinking(self, request: Request, *, fussy: bool) -> dict[str, Any]:
        # OpenAI sends encrypted reasoning unasked; xAI does not.
        include = {"include": ["reasoning.encrypted_content"]}
        return super()._thinking(request, fussy=fussy) | include

    @override
    async def _async_images(
        self, model: str, prompt: str, references: list[Picture]
    ) -> ImagesResponse:
        if references:
            raise AgentError(Failure.REFUSED, Reason.NO_REFERENCES)
        return await self._images.generate(
            model=model, prompt=prompt, response_format="b64_json"
        )


def _body(request: Request) -> dict[str, Any]:
    system = [{"role": "system", "content": request.system}]
    body: dict[str, Any] = {
        "input": [
            *(system if request.system.strip() else ()),
            *(item for message in request.messages for item in _encode(message)),
        ],
        "max_output_tokens": request.max_tokens,
        "store": False,
    }
    # A strict schema would make every optional argument a required one.
    tools: list[dict[str, Any]] = [
        {
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.schema,
            "strict": False,
        }
        for tool in request.tools
    ]
    if request.web_search:
        tools.append({"type": "web_search"})
    if tools:
        body |= {"tools": tools, "tool_choice": "auto" if request.may_call else "none"}
    if request.structure:
        schema = {"name": "answer", "schema": request.structure, "strict": False}
        body["text"] = {"format": {"type": "json_schema", **schema}}
    return body


def _encode(message: Message) -> Iterator[dict[str, Any]]:
    if isinstance(message, UserMessage):
        images = [
            {"type": "input_image", "image_url": data_url(picture), "detail": "auto"}
            for picture in message.pictures
        ]
        text = {"type": "input_text", "text": message.text}
        yield {"role": "user", "content": [*images, text]}
        return
    if message.native:
        yield from message.native
    else:
        if message.text:
            yield {"role": "assistant", "content": message.text}
        for call in (outcome.call for outcome in message.outcomes):
            yield {
                "type": "function_call",
                "call_id": call.id,
                "name": call.name,
                "arguments": json.dumps(call.arguments, ensure_ascii=False),
            }
    for outcome in message.outcomes:
        yield {
            "type": "function_call_output",
            "call_id": outcome.call.id,
            "output": outcome.json,
        }


class _Reader:
    """Keep the finished items, which is how they have to be sent back."""

    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self._items: list[dict[str, Any]] = []
        self._doubtful: list[dict[str, Any]] = []
        self._declined = False
        reply.native = self._items

    def read(self, event: ResponseStreamEvent) -> None:
        match event.type:
            case "response.output_text.delta":
                self._reply.add_text(event.delta)
            case "response.refusal.delta":
                self._declined = True
            case "response.output_item.done":
                self._keep(event.item.to_dict())
            case "response.completed" | "response.incomplete" | "response.failed":
                self._finish(event.response)
            case "error":
                raise explain_code(event.code) or AgentError(Failure.SERVER)

    def _keep(self, item: dict[str, Any]) -> None:
        if item["type"] == "function_call":
            arguments = parse_arguments(item["arguments"])
            if arguments is None or item.get("status") == "incomplete":
                self._doubtful.append(item)
            else:
                self._call(item, arguments)
        # With storage off, reasoning can go back only in its encrypted form.
        elif item["type"] != "reasoning" or item.get("encrypted_content"):
            self._items.append(item)

    def _call(self, item: dict[str, Any], arguments: dict[str, Any] | None) -> None:
        self._items.append(item)
        self._reply.add_call(ToolCall(item["call_id"], item["name"], arguments))

    def _finish(self, response: Response) -> None:
        reply = self._reply
        if usage := response.usage:
            details = usage.input_tokens_details
            reply.tokens.input = usage.input_tokens
            reply.tokens.cached = details.cached_tokens if details else 0
            reply.tokens.output = usage.output_tokens
        if response.error:
            raise explain_code(response.error.code) or AgentError(Failure.SERVER)
        reason = response.incomplete_details and response.incomplete_details.reason
        if self._declined or reason == "content_filter":
            reply.stop = Stop.REFUSED
        elif response.status == "incomplete":
            reply.stop = Stop.CUT_OFF
            # Reasoning is refused without the item that it led to.
            while self._items and self._items[-1]["type"] == "reasoning":
                self._items.pop()
        else:
            reply.stop = Stop.DONE
            for item in self._doubtful:
                self._call(item, parse_arguments(item["arguments"] or "{}"))
