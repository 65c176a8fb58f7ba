"""OpenRouter: Chat Completions in front of many providers."""

from base64 import b64decode
from typing import Any, override

from custom_components.docent.ask import Failure, Picture

from ..errors import AgentError
from ..messages import Request, Tokens, UserMessage
from .compatible import Compatible
from .media import as_picture

# Routes only to providers that do not keep prompts to train on.
_PRIVATE = {"provider": {"data_collection": "deny"}}


class OpenRouter(Compatible):
    """An OpenRouter account."""

    @override
    async def async_check_key(self) -> None:
        await self._client.get("/key", cast_to=object)

    @override
    def _thinking(self, request: Request, *, fussy: bool) -> dict[str, Any]:
        return {} if fussy else {"reasoning": {"effort": request.effort.value}}

    @override
    def _body(self, request: Request) -> dict[str, Any]:
        body = super()._body(request)
        body.update(_PRIVATE)
        if (first := body["messages"][0])["role"] == "system":
            # Claude caches only up to a mark; other models ignore it.
            mark = {"cache_control": {"type": "ephemeral"}}
            first["content"] = [{"type": "text", "text": first["content"], **mark}]
        if request.web_search:
            body["tools"] = [*body.get("tools", ()), {"type": "openrouter:web_search"}]
        return body

    @override
    async def async_draw(
        self, model: str, prompt: str, references: list[Picture], tokens: Tokens
    ) -> Picture:
        body = {
            "model": model,
            "messages": list(self._encode(UserMessage(prompt, references))),
            "modalities": ["image", "text"],
        }
        made: Any = await self._client.post(
            "/chat/completions", body=body | _PRIVATE, cast_to=object
        )
        usage = made.get("usage") or {}
        tokens.input = usage.get("prompt_tokens", 0)
        tokens.output = usage.get("completion_tokens", 0)
        if not (images := made["choices"][0]["message"].get("images")):
            raise AgentError(Failure.EMPTY)
        return as_picture(b64decode(images[0]["image_url"]["url"].partition(",")[2]))
