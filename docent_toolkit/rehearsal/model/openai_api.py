"""What the servers of the OpenAI family share: keys, models, errors and images."""

from base64 import b64encode
from collections.abc import Iterable
import re
from typing import Any, ClassVar, override

from aiohttp import web

from .dialect import Dialect, RefusalError, bearer, json_error, require
from .script import Prompt
from .studio import picture

_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")


class OpenAIFamily(Dialect):
    """The routes beside a provider's own way of replying."""

    codes: ClassVar[dict[int, str]] = {
        401: "invalid_api_key",
        404: "model_not_found",
        429: "rate_limit_exceeded",
    }

    @override
    def routes(self) -> Iterable[web.RouteDef]:
        return [web.get(f"{self.base}/models", self.guarded(self.async_models))]

    @override
    def authenticate(self, request: web.Request) -> None:
        if bearer(request) != self.catalogue.key:
            raise RefusalError("Incorrect API key provided.", 401)

    @override
    def error(self, refusal: RefusalError) -> web.Response:
        code = refusal.code or self.codes.get(refusal.status)
        body = {"error": {"message": str(refusal), "code": code}}
        return json_error(refusal.status, body, refusal.retry_after)

    async def async_models(self, request: web.Request) -> web.Response:
        """List the models."""
        models = [
            {"id": name, "object": "model", "created": 0, "owned_by": "rehearsal"}
            for name in self.catalogue.models
        ]
        return web.json_response({"object": "list", "data": models})

    def check_model(self, name: str) -> None:
        """Refuse a model that is not on offer."""
        if name not in self.catalogue.models:
            raise RefusalError(f"The model `{name}` does not exist.", 404)

    def check_function(self, function: Any) -> str:
        """Return a tool's name, or refuse the tool."""
        schema = function["parameters"]
        require(_NAME.fullmatch(function["name"]), "Invalid function name.")
        require(
            schema["type"] == "object"
            and not schema.keys() & {"oneOf", "anyOf", "allOf", "enum", "not"},
            "The schema must have type 'object' and no combiner at the top level.",
        )
        return str(function["name"])

    async def async_image(self, body: Any, references: int = 0) -> dict[str, Any]:
        """Return an image as the Images API does, or fail as scripted."""
        self.director.requests.append(body)
        self.check_model(body["model"])
        await self.async_play(Prompt("", body["prompt"], pictures=references))
        return {"created": 0, "data": [{"b64_json": b64encode(picture()).decode()}]}
