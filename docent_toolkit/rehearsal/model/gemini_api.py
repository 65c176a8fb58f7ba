"""The Gemini API, as the `google-genai` 2.25 SDK describes it. It acts as Gemini 3."""

from base64 import b64encode
from collections.abc import AsyncIterator, Iterable
import json
import re
from typing import Any, override

from aiohttp import web

from .dialect import Dialect, RefusalError, event, json_error, require, sign, written
from .director import Pace, count_tokens
from .script import Prompt, Reply
from .studio import picture

PAGE = 2
_RPC = "type.googleapis.com/google.rpc."
_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
_NAME = re.compile(r"[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}")
_SNAKE = re.compile(r"_([a-z])")


class GeminiApi(Dialect):
    """Serves `/v1beta`."""

    @override
    def routes(self) -> Iterable[web.RouteDef]:
        model = "/v1beta/models/{model:[^:/]+}"
        return [
            web.get("/v1beta/models", self.guarded(self._models)),
            web.post(f"{model}:streamGenerateContent", self.guarded(self.async_answer)),
            web.post(f"{model}:generateContent", self.guarded(self._draw)),
            web.post(f"{model}:predictLongRunning", self.guarded(self._order)),
            web.get(f"{model}/operations/{{job}}", self.guarded(self._poll)),
            web.get("/v1beta/files/clip:download", self.guarded(self._redirect)),
            web.get("/download/v1beta/files/clip", self.guarded(self._clip)),
        ]

    @override
    def authenticate(self, request: web.Request) -> None:
        if request.headers.get("x-goog-api-key") != self.catalogue.key:
            raise RefusalError("", 401)

    @override
    def error(self, refusal: RefusalError) -> web.Response:
        status, message = refusal.status, str(refusal)
        details: list[dict[str, Any]] = []
        if status == 401:
            status, message = 400, "API key not valid. Please pass a valid API key."
            details.append({"@type": f"{_RPC}ErrorInfo", "reason": "API_KEY_INVALID"})
        elif status == 429:
            message = "You exceeded your quota, please check your plan and billing."
            quota = {"quotaId": refusal.code or "GenerateRequestsPerMinutePerProject"}
            details.append({"@type": f"{_RPC}QuotaFailure", "violations": [quota]})
        if refusal.retry_after:
            details.append(
                {"@type": f"{_RPC}RetryInfo", "retryDelay": f"{refusal.retry_after}s"}
            )
        error = {"code": status, "message": message, "details": details}
        error["status"] = _STATUSES.get(status, "UNAVAILABLE")
        return json_error(status, {"error": error}, None)

    async def _models(self, request: web.Request) -> web.Response:
        start, names = int(request.query.get("pageToken", 0)), self.catalogue.models
        page: dict[str, Any] = {
            "models": [
                {
                    "name": f"models/{n}",
                    "supportedGenerationMethods": ["generateContent"],
                }
                for n in names[start : start + PAGE]
            ]
        }
        if start + PAGE < len(names):
            page["nextPageToken"] = str(start + PAGE)
        return web.json_response(page)

    def _check_model(self, request: web.Request) -> None:
        if (name := request.match_info["model"]) not in self.catalogue.models:
            raise RefusalError(f"models/{name} is not found for API v1beta", 404)

    @override
    def read(self, request: web.Request, body: Any) -> Prompt:
        self._check_model(request)
        tools = body.get("tools", ())
        names = [f["name"] for t in tools for f in t.get("functionDeclarations", ())]
        require(all(map(_NAME.fullmatch, names)), "Invalid function name.")
        if names and any("googleSearch" in tool for tool in tools):
            require(
                _camel(body.get("toolConfig", {})).get(
                    "includeServerSideToolInvocations"
                ),
                "Built-in tools and function calling need server-side invocations on.",
            )
        contents = body["contents"]
        _check_order(contents)
        start = max(
            index
            for index, content in enumerate(contents)
            if content["role"] == "user" and not _all(content, "functionResponse")
        )
        said, *since = contents[start:]
        for content in since:
            if calls := [part for part in content["parts"] if "functionCall" in part]:
                require(
                    calls[0].get("thoughtSignature")
                    == sign(calls[0]["functionCall"]["name"]),
                    "Function call is missing a thought_signature.",
                )
        require(
            all("image/gif" not in data.values() for data in _all(said, "inlineData")),
            "Unsupported MIME type: image/gif",
        )
        return Prompt(
            "\n".join(_all(body.get("systemInstruction", {"parts": []}), "text")),
            "\n".join(_all(said, "text")),
            names,
            [
                json.dumps(answer["response"], ensure_ascii=False)
                for content in since
                for answer in _all(content, "functionResponse")
            ],
            len(_all(said, "inlineData")),
        )

    @override
    async def events(self, body: Any, reply: Reply, pace: Pace) -> AsyncIterator[str]:
        def chunk(part: Any, **more: Any) -> dict[str, Any]:
            return {
                "candidates": [{"content": {"role": "model", "parts": [part]}} | more]
            }

        if reply.stop == "PROMPT_BLOCKED":
            yield event({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})
            return
        await pace.async_spend(count_tokens(reply.thinking))
        async for piece in pace.async_pieces(reply.text):
            yield event(chunk({"text": piece}))
        stop, signed = reply.stop or "STOP", False
        for call in reply.tools:
            # A call comes whole or not at all, and only the first is signed.
            await pace.async_spend(count_tokens(call.name + written(call)))
            if call.raw is not None:
                stop = reply.stop or "MALFORMED_FUNCTION_CALL"
                continue
            part: dict[str, Any] = {
                "functionCall": {"name": call.name, "args": call.input}
            }
            if not signed:
                part["thoughtSignature"], signed = sign(call.name), True
            yield event(chunk(part))
        if reply.error:
            yield event({"error": {"code": 503, "status": reply.error}})
        elif not reply.broken:
            prefix = json.dumps([body.get("tools"), body.get("systemInstruction")])
            total, cached = self.director.input_tokens(prefix, body["contents"])
            usage = {
                "promptTokenCount": total,
                "cachedContentTokenCount": cached,
                "candidatesTokenCount": pace.tokens,
            }
            yield event(
                chunk({"text": ""}, finishReason=stop) | {"usageMetadata": usage}
            )

    async def _draw(self, request: web.Request) -> web.Response:
        self.director.requests.append(body := await request.json())
        reply, _ = await self.async_play(self.read(request, body))
        image = {"mimeType": "image/png", "data": b64encode(picture()).decode()}
        content = {
            "role": "model",
            "parts": [] if reply.stop else [{"inlineData": image}],
        }
        candidate = {"content": content, "finishReason": reply.stop or "STOP"}
        return web.json_response({"candidates": [candidate]})

    async def _order(self, request: web.Request) -> web.Response:
        self.director.requests.append(body := await request.json())
        self._check_model(request)
        await self.async_play(Prompt("", body["instances"][0]["prompt"]))
        name = f"models/{request.match_info['model']}/operations/{self.studio.order()}"
        return web.json_response({"name": name})

    async def _poll(self, request: web.Request) -> web.Response:
        job: dict[str, Any] = {"name": request.path.removeprefix("/v1beta/")}
        if self.studio.is_done(request.match_info["job"]):
            uri = f"{request.url.origin()}/v1beta/files/clip:download?alt=media"
            samples = {"generatedSamples": [{"video": {"uri": uri}}]}
            job |= {"done": True, "response": {"generateVideoResponse": samples}}
        return web.json_response(job)

    async def _redirect(self, request: web.Request) -> web.Response:
        raise web.HTTPFound("/download/v1beta/files/clip")

    async def _clip(self, request: web.Request) -> web.Response:
        return web.Response(body=await self.studio.async_clip())


def _camel(fields: Any) -> dict[str, Any]:
    """Return fields by their JSON names; the API takes either spelling."""
    return {_SNAKE.sub(lambda m: m[1].upper(), k): v for k, v in fields.items()}


def _all(content: Any, kind: str) -> list[Any]:
    return [part[kind] for part in content["parts"] if kind in part]


def _check_order(contents: list[Any]) -> None:
    require(contents[0]["role"] == "user", "The first turn must be the user's.")
    require(contents[-1]["role"] == "user", "The last turn must be the user's.")
    open_calls: list[str] = []
    previous = ""
    for content in contents:
        require(content["parts"], "contents.parts must not be empty.")
        answered = [answer["name"] for answer in _all(content, "functionResponse")]
        require(answered == open_calls, "Each function call needs its response next.")
        open_calls = [call["name"] for call in _all(content, "functionCall")]
        require(
            not open_calls or previous == "user",
            "A function call turn must come right after a user or response turn.",
        )
        previous = content["role"]
