"""The Responses API of OpenAI and xAI, as the `openai` 3.26 SDK describes it."""

from collections.abc import AsyncIterator, Iterable
from itertools import count
import json
from typing import Any, override
from uuid import uuid4

from aiohttp import web

from .dialect import (
    SPARE_MODEL,
    RefusalError,
    call_id,
    event,
    follows_thinking,
    json_error,
    require,
    sign,
    written,
)
from .director import Pace, count_tokens
from .openai_api import OpenAIFamily
from .script import Prompt, Reply

_FIELDS = {
    *("include", "input", "instructions", "max_output_tokens", "model", "reasoning"),
    *("store", "stream", "text", "tool_choice", "tools"),
}


class ResponsesApi(OpenAIFamily):
    """Serves `/openai/v1`. Its spare model is one that does not reason."""

    base = "/openai/v1"
    image_kinds: tuple[str, ...] = ("gif", "jpeg", "png", "webp")

    @override
    def routes(self) -> Iterable[web.RouteDef]:
        return [
            *super().routes(),
            web.post(f"{self.base}/responses", self.guarded(self.async_answer)),
            web.post(f"{self.base}/images/generations", self.guarded(self._draw)),
            web.post(f"{self.base}/images/edits", self.guarded(self._edit)),
        ]

    async def _draw(self, request: web.Request) -> web.Response:
        return web.json_response(await self.async_image(await request.json()))

    async def _edit(self, request: web.Request) -> web.Response:
        form = await request.post()
        words = {name: value for name, value in form.items() if isinstance(value, str)}
        return web.json_response(await self.async_image(words, len(form) - len(words)))

    @override
    def read(self, request: web.Request, body: Any) -> Prompt:
        unknown = body.keys() - _FIELDS
        require(not unknown, f"Unknown parameter: {unknown}")
        self.check_model(body["model"])
        require(body.get("stream"), "The rehearsal model only streams.")
        require(
            body.get("max_output_tokens", 16) >= 16, "max_output_tokens is below 16"
        )
        require(
            body["model"] != SPARE_MODEL or "reasoning" not in body,
            "Unsupported parameter: 'reasoning.effort' with this model.",
        )
        tools = [tool for tool in body.get("tools", ()) if tool["type"] != "web_search"]
        names = [self.check_function(tool) for tool in tools]
        items = body["input"]
        start = max(i for i, item in enumerate(items) if item.get("role") == "user")
        said, *since = items[start:]
        _check_items(items, since)
        system = _text(items[0]) if items[0].get("role") == "system" else ""
        results = [item["output"] for item in since if "output" in item]
        parts = said["content"] if isinstance(said["content"], list) else []
        images = [part["image_url"] for part in parts if part["type"] == "input_image"]
        kinds = tuple(f"data:image/{kind};" for kind in self.image_kinds)
        require(all(url.startswith(kinds) for url in images), "Unsupported image.")
        return Prompt(system, _text(said), names, results, len(images))

    def encrypts_reasoning(self, body: Any) -> bool:
        """Return whether reasoning comes in the form that can be sent back."""
        return True

    @override
    async def events(self, body: Any, reply: Reply, pace: Pace) -> AsyncIterator[str]:
        numbers = count()

        def send(name: str, **fields: Any) -> str:
            return event(
                {"type": name, "sequence_number": next(numbers), **fields}, name
            )

        response = {"id": f"resp_{uuid4().hex}", "object": "response"}
        yield send("response.created", response=response | {"status": "in_progress"})
        items = list(self._items(body, reply))
        for index, (item, delta, text) in enumerate(items):
            place = {"output_index": index}
            await pace.async_spend(count_tokens(item.get("name", "")))
            opening = {"type": item["type"], "id": item["id"], "status": "in_progress"}
            yield send("response.output_item.added", item=opening, **place)
            async for piece in pace.async_pieces(text):
                yield send(delta, item_id=item["id"], delta=piece, **place)
            yield send("response.output_item.done", item=item, **place)
        if reply.error:
            error = {"code": reply.error, "message": "Scripted."}
            failed = response | {"status": "failed", "error": error}
            yield send("response.failed", response=failed)
        elif not reply.broken:
            first, *rest = body["input"]
            total, cached = self.director.input_tokens(
                json.dumps([body["model"], body.get("tools"), first]), rest
            )
            status = "completed" if reply.stop in (None, "completed") else "incomplete"
            end = {
                "status": status,
                "output": [item for item, _, _ in items],
                "incomplete_details": (
                    {"reason": reply.stop} if status == "incomplete" else None
                ),
                "usage": {
                    "input_tokens": total,
                    "input_tokens_details": {"cached_tokens": cached},
                    "output_tokens": pace.tokens,
                },
            }
            yield send(f"response.{status}", response=response | end)

    def _items(self, body: Any, reply: Reply) -> Iterable[tuple[Any, str, str]]:
        """Give each finished item, the name of its deltas, and what they carry."""
        item: dict[str, Any]
        if reply.thinking:
            item = {"type": "reasoning", "id": f"rs_{uuid4().hex}", "summary": []}
            if self.encrypts_reasoning(body):
                item["encrypted_content"] = sign(item["id"])
            yield item, "response.reasoning_summary_text.delta", reply.thinking
        if reply.text:
            part = {"type": "output_text", "text": reply.text, "annotations": []}
            item = {"type": "message", "id": f"msg_{uuid4().hex}", "role": "assistant"}
            item |= {"status": "completed", "content": [part]}
            yield item, "response.output_text.delta", reply.text
        for call in reply.tools:
            item = {"type": "function_call", "id": f"fc_{uuid4().hex}"}
            item |= {"call_id": call_id("call", reply), "name": call.name}
            item |= {"arguments": written(call)}
            yield item, "response.function_call_arguments.delta", written(call)


class GrokApi(ResponsesApi):
    """Serves `/grok/v1`, with xAI's form of error."""

    base = "/grok/v1"
    image_kinds = ("jpeg", "png")

    @override
    def error(self, refusal: RefusalError) -> web.Response:
        status, message = refusal.status, str(refusal)
        if status == 401:
            status, message = 400, "Incorrect API key provided."
        elif refusal.code == "no_credit":
            message = "Your team has reached its monthly spending limit."
        return json_error(
            status, {"code": "Scripted", "error": message}, refusal.retry_after
        )

    @override
    def encrypts_reasoning(self, body: Any) -> bool:
        return "reasoning.encrypted_content" in body.get("include", ())


def _text(item: Any) -> str:
    if isinstance(content := item["content"], str):
        return content
    return "\n".join(part["text"] for part in content if "text" in part)


def _check_items(items: list[Any], this_turn: list[Any]) -> None:
    def ids(kind: str, among: list[Any]) -> list[str]:
        return sorted(item["call_id"] for item in among if item.get("type") == kind)

    require(
        ids("function_call", items) == ids("function_call_output", items),
        "Each function call needs exactly one output.",
    )
    thoughts = [item for item in items if item.get("type") == "reasoning"]
    for item in thoughts:
        require(
            item.get("encrypted_content") == sign(item["id"]),
            "Item not found. Items are not persisted when `store` is set to false.",
        )
    require(
        thoughts or not any(map(follows_thinking, ids("function_call", this_turn))),
        "A function call was provided without its required 'reasoning' item.",
    )
