"""Anthropic's Messages and Models APIs, as the `anthropic` 2.3 SDK describes them."""

from collections.abc import AsyncIterator, Iterable
import json
import re
from typing import Any, override
from uuid import uuid4

from aiohttp import web

from .dialect import (
    Dialect,
    RefusalError,
    bearer,
    call_id,
    event,
    follows_thinking,
    json_error,
    require,
    sign,
    written,
)
from .director import Pace, count_tokens
from .script import Prompt, Reply

PAGE = 2
_FIELDS = {
    *("cache_control", "container", "diagnostics", "inference_geo", "max_tokens"),
    *("messages", "metadata", "model", "output_config", "service_tier", "speed"),
    *("stop_sequences", "stream", "system", "thinking", "tool_choice", "tools"),
}
_ERRORS = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}
_NO_CREDIT = "Your credit balance is too low to access the Anthropic API."
_NAME = re.compile(r"[a-zA-Z0-9_-]{1,128}")
_IMAGES = ("image/jpeg", "image/png", "image/gif", "image/webp")
_YES, _NO = {"supported": True}, {"supported": False}
_CAPABILITIES = {
    **dict.fromkeys(("batch", "citations", "image_input", "structured_outputs"), _YES),
    **dict.fromkeys(("code_execution", "context_management", "pdf_input"), _NO),
    "effort": _YES | dict.fromkeys(("low", "medium", "high", "max"), _YES),
    "server_tools": _YES | {"web_search": _YES, "code_execution": _NO},
    "thinking": _YES
    | {
        "types": {
            "adaptive": _YES,
            "disabled": _YES,
            "enabled": _NO,
            "between_tools": _NO,
        }
    },
}


class AnthropicApi(Dialect):
    """Serves `/v1`."""

    @override
    def routes(self) -> Iterable[web.RouteDef]:
        return [
            web.get("/v1/models", self.guarded(self._models)),
            web.post("/v1/messages", self.guarded(self.async_answer)),
        ]

    @override
    def authenticate(self, request: web.Request) -> None:
        if request.headers.get("x-api-key", bearer(request)) != self.catalogue.key:
            raise RefusalError("invalid x-api-key", 401)
        require("anthropic-version" in request.headers, "anthropic-version: required")

    @override
    def error(self, refusal: RefusalError) -> web.Response:
        other = "api_error" if refusal.status >= 500 else "invalid_request_error"
        error = {
            "type": _ERRORS.get(refusal.status, other),
            "message": _NO_CREDIT if refusal.code == "no_credit" else str(refusal),
        }
        body = {"type": "error", "error": error}
        return json_error(refusal.status, body, refusal.retry_after)

    async def _models(self, request: web.Request) -> web.Response:
        asked = ",".join(v for k, v in request.query.items() if "lifecycle" in k)
        stages = dict.fromkeys(self.catalogue.models, "active")
        stages |= dict.fromkeys(self.catalogue.retired, "retired")
        names = [name for name in stages if stages[name] in (asked or "active")]
        if (after := request.query.get("after_id")) in names:
            names = names[names.index(after) + 1 :]
        page = names[:PAGE]
        return web.json_response(
            {
                "data": [
                    {
                        "type": "model",
                        "id": name,
                        "display_name": f"Scripted model ({name})",
                        "created_at": "1970-01-01T00:00:00Z",
                        "lifecycle": stages[name],
                        "max_tokens": 64_000,
                        "capabilities": _CAPABILITIES,
                    }
                    for name in page
                ],
                "has_more": len(names) > PAGE,
                "first_id": page[0] if page else None,
                "last_id": page[-1] if page else None,
            }
        )

    @override
    def read(self, request: web.Request, body: Any) -> Prompt:
        for name in body.keys() - _FIELDS:
            raise RefusalError(f"{name}: Extra inputs are not permitted")
        if body["model"] not in self.catalogue.models:
            raise RefusalError(f"model: {body['model']}", 404)
        require(isinstance(body["max_tokens"], int), "max_tokens: must be an integer")
        require(body.get("stream"), "the rehearsal model only streams")
        system = _blocks(body.get("system") or [])
        messages = [
            (item["role"], _blocks(item["content"])) for item in body["messages"]
        ]
        blocks = [*system, *(block for _, content in messages for block in content)]
        marks = sum("cache_control" in b for b in (*blocks, *body.get("tools", ())))
        require(marks <= 4, "A maximum of 4 blocks with cache_control may be provided")
        for block in blocks:
            _check_block(block)
        _check_order(messages)

        results: list[str] = []
        said: list[Any] = []
        for role, content in messages:
            if role == "user" and (answers := _of_type(content, "tool_result")):
                results += [_text(_blocks(a.get("content", ""))) for a in answers]
            elif role == "user":
                said, results = content, []
        pictures = len(_of_type(said, "image"))
        return Prompt(_text(system), _text(said), _tool_names(body), results, pictures)

    @override
    async def events(self, body: Any, reply: Reply, pace: Pace) -> AsyncIterator[str]:
        marked = any("cache_control" in b for b in _blocks(body.get("system") or []))
        prefix = json.dumps([body["model"], body.get("tools"), body.get("system")])
        total, cached = self.director.input_tokens(prefix, body["messages"])
        cached *= marked
        usage = {
            "input_tokens": total - cached,
            "cache_read_input_tokens": cached,
            "cache_creation_input_tokens": 0,
        }
        message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant"}
        message |= {"model": body["model"]}
        empty: dict[str, Any] = {
            "content": [],
            "stop_reason": None,
            "stop_sequence": None,
        }
        yield _event(
            "message_start",
            message=message | empty | {"usage": usage | {"output_tokens": 1}},
        ) + _event("ping")
        for index, (block, kind, key, text) in enumerate(_content(body, reply)):
            await pace.async_spend(count_tokens(block.get("name", "")))
            yield _event("content_block_start", index=index, content_block=block)
            async for piece in pace.async_pieces(text):
                delta = {"type": kind, key: piece}
                yield _event("content_block_delta", index=index, delta=delta)
            if key == "thinking":
                delta = {"type": "signature_delta", "signature": sign(text)}
                yield _event("content_block_delta", index=index, delta=delta)
            yield _event("content_block_stop", index=index)
        if reply.error:
            yield _event("error", error={"type": reply.error, "message": "Scripted."})
        elif not reply.broken:
            stop = reply.stop or ("tool_use" if reply.tools else "end_turn")
            yield _event(
                "message_delta",
                delta={"stop_reason": stop, "stop_sequence": None},
                usage=usage | {"output_tokens": pace.tokens},
            ) + _event("message_stop")


def _event(name: str, /, **fields: Any) -> str:
    return event({"type": name, **fields}, name)


def _content(body: Any, reply: Reply) -> Iterable[tuple[dict[str, Any], str, str, str]]:
    """Give each block's opening, its deltas' type and field, and what they carry."""
    if reply.thinking:
        block: dict[str, Any] = {"type": "thinking", "thinking": "", "signature": ""}
        yield block, "thinking_delta", "thinking", reply.thinking
    if any(tool["name"] == "web_search" for tool in body.get("tools", ())):
        search = f"srvtoolu_{uuid4().hex}"
        block = {"type": "server_tool_use", "id": search, "name": "web_search"}
        query = '{"query": "scripted"}'
        yield block | {"input": {}}, "input_json_delta", "partial_json", query
        block = {"type": "web_search_tool_result", "tool_use_id": search}
        yield block | {"content": []}, "", "", ""
    if reply.text:
        yield {"type": "text", "text": ""}, "text_delta", "text", reply.text
    for call in reply.tools:
        block = {"type": "tool_use", "name": call.name, "input": {}}
        block["id"] = call_id("toolu", reply)
        # A call without arguments streams none, just like one that is cut off.
        text = written(call) if call.input or call.raw else ""
        yield block, "input_json_delta", "partial_json", text


def _blocks(content: Any) -> list[Any]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _of_type(blocks: list[Any], kind: str) -> list[Any]:
    return [block for block in blocks if block["type"] == kind]


def _text(blocks: list[Any]) -> str:
    return "\n".join(block["text"] for block in _of_type(blocks, "text"))


def _tool_names(body: Any) -> list[str]:
    tools = body.get("tools", ())
    require(tools or "tool_choice" not in body, "tool_choice needs tools")
    require(len({t["name"] for t in tools}) == len(tools), "Tool names must be unique")
    own = [tool for tool in tools if tool.get("type", "custom") == "custom"]
    for tool in own:
        schema = tool["input_schema"]
        require(_NAME.fullmatch(tool["name"]), "tools: name should match pattern")
        require(schema["type"] == "object", "input_schema.type: should be 'object'")
        require(
            not schema.keys() & {"oneOf", "allOf", "anyOf"},
            "input_schema does not support oneOf, allOf, or anyOf at the top level",
        )
    return [tool["name"] for tool in own]


def _check_block(block: Any) -> None:
    match block["type"]:
        case "text":
            require(block["text"].strip(), "text blocks must hold non-whitespace text")
        case "image":
            require(block["source"]["media_type"] in _IMAGES, "invalid media_type")
            require(len(block["source"]["data"]) <= 5 * 2**20, "image exceeds 5 MB")
        case "thinking":
            signed = block["signature"] == sign(block["thinking"])
            require(signed, "Invalid `signature` in `thinking` block")
        case "tool_use":
            require(_NAME.fullmatch(block["id"]), "tool_use.id: should match pattern")
            require(isinstance(block["input"], dict), "tool_use.input: not an object")


def _check_order(messages: list[tuple[str, list[Any]]]) -> None:
    require(messages and messages[0][0] == "user", "first message must be the user's")
    role, content = messages[-1]
    paused = _of_type(content, "server_tool_use")
    require(role == "user" or paused, "This model does not support prefill")
    open_calls: list[str] = []
    seen: list[str] = []
    for _, content in messages:
        require(content, "messages must have non-empty content")
        answered = [block["tool_use_id"] for block in _of_type(content, "tool_result")]
        require(
            sorted(answered) == sorted(open_calls),
            "each `tool_use` needs a `tool_result` immediately after, and no other",
        )
        open_calls = [block["id"] for block in _of_type(content, "tool_use")]
        seen += open_calls
    require(len(seen) == len(set(seen)), "`tool_use` ids must be unique")
    if len(messages) > 1 and any(
        follows_thinking(block["id"]) for block in _of_type(messages[-2][1], "tool_use")
    ):
        first = messages[-2][1][0]["type"]
        require(first == "thinking", "Expected `thinking`, but found `tool_use`")
