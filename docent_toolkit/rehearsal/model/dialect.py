"""What the providers' servers have in common."""

from abc import ABC, abstractmethod
import asyncio
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field
from hashlib import sha256
import json
from typing import Any

from aiohttp import hdrs, web

from .director import Director, Pace
from .script import Prompt, Reply, ToolCall

MODEL = "scripted-rehearsal"
SPARE_MODEL = "scripted-rehearsal-spare"
IMAGE_MODEL = "scripted-rehearsal-image"


@dataclass
class Catalogue:
    """The account that the servers know."""

    key: str
    models: list[str] = field(default_factory=lambda: [MODEL, SPARE_MODEL])
    retired: list[str] = field(default_factory=list)


class RefusalError(Exception):
    """A request that the real service would not take."""

    def __init__(
        self, message: str, status: int = 400, code: str | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


def require(condition: object, message: str) -> None:
    """Refuse the request unless a condition holds."""
    if not condition:
        raise RefusalError(message)


def bearer(request: web.Request) -> str:
    """Return the key in a request's Authorization header."""
    return request.headers.get(hdrs.AUTHORIZATION, "").removeprefix("Bearer ")


def sign(text: str) -> str:
    """Return a signature that shows whether thinking came back unchanged."""
    return sha256(text.encode()).hexdigest()


def written(call: ToolCall) -> str:
    """Return a call's arguments as the model writes them."""
    return json.dumps(call.input, ensure_ascii=False) if call.raw is None else call.raw


def event(data: Any, name: str | None = None) -> str:
    """Return a server-sent event."""
    head = f"event: {name}\n" if name else ""
    return f"{head}data: {json.dumps(data)}\n\n"


class Dialect(ABC):
    """One provider's server."""

    def __init__(self, director: Director, catalogue: Catalogue) -> None:
        self.director = director
        self.catalogue = catalogue

    @abstractmethod
    def routes(self) -> Iterable[web.RouteDef]:
        """Return the provider's routes."""

    @abstractmethod
    def authenticate(self, request: web.Request) -> None:
        """Refuse a wrong key."""

    @abstractmethod
    def read(self, request: web.Request, body: Any) -> Prompt:
        """Return what a script needs of a request, or refuse it."""

    @abstractmethod
    def events(self, body: Any, reply: Reply, pace: Pace) -> AsyncIterator[str]:
        """Stream a reply. A broken one stops short of its stop reason."""

    @abstractmethod
    def error(self, refusal: RefusalError, retry_after: str | None) -> web.Response:
        """Return an error in the provider's form."""

    def guarded(self, handler: Any) -> Any:
        """Wrap a handler in the key check and the provider's form of error."""

        async def guard(request: web.Request) -> Any:
            try:
                self.authenticate(request)
                return await handler(request)
            except RefusalError as err:
                return self.error(err, None)

        return guard

    async def async_answer(self, request: web.Request) -> web.StreamResponse:
        """Answer a request for a reply."""
        try:
            body = await request.json()
            self.director.requests.append(body)
            prompt = self.read(request, body)
        except (AttributeError, LookupError, TypeError, ValueError) as err:
            raise RefusalError(f"malformed request: {err!r}") from err
        reply, pace = self.director.next_reply(prompt)
        if reply.hang:
            await asyncio.Event().wait()
        await pace.async_spend(0)
        if reply.status:
            failure = RefusalError("A scripted failure.", reply.status, reply.error)
            return self.error(failure, reply.retry_after)
        response = web.StreamResponse(headers={hdrs.CONTENT_TYPE: "text/event-stream"})
        await response.prepare(request)
        async for text in self.events(body, reply, pace):
            await response.write(text.encode())
        if reply.broken and request.transport:
            request.transport.close()
        return response


def json_error(status: int, body: Any, retry_after: str | None) -> web.Response:
    """Return an error with a Retry-After header where one is scripted."""
    headers = {hdrs.RETRY_AFTER: retry_after} if retry_after else None
    return web.json_response(body, status=status, headers=headers)
