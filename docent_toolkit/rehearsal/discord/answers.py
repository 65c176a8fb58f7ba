"""The API's answers, errors and rate limits."""

from collections.abc import Hashable
from dataclasses import dataclass, field
import json
import time

from aiohttp import web

MAX_CONTENT = 2000


def answer(body: object, status: int = 200, **headers: str) -> web.Response:
    """Return JSON. Clients take it as such only if the type names no charset."""
    return web.Response(
        body=json.dumps(body).encode(),
        status=status,
        content_type="application/json",
        headers={"Via": "1.1 google", **headers},
    )


class ApiError(Exception):
    """A refusal, with Discord's own code."""

    def __init__(self, status: int, code: int, message: str) -> None:
        super().__init__(message)
        self.response = answer({"code": code, "message": message}, status)


def invalid_form() -> ApiError:
    """Return the refusal of a body that breaks a limit."""
    return ApiError(400, 50035, "Invalid Form Body")


def checked_content(text: str | None, has_files: bool = False) -> str:
    """Return a message's text as Discord keeps it, or refuse it."""
    if len(text := text or "") > MAX_CONTENT:
        raise invalid_form()
    if not text.strip() and not has_files:
        raise ApiError(400, 50006, "Cannot send an empty message")
    return text.strip()


def too_many(seconds: float, everywhere: bool = False) -> web.Response:
    """Return a rate limit's refusal."""
    body = {"message": "You are being rate limited.", "retry_after": seconds}
    return answer({**body, "global": everywhere}, 429)


@dataclass
class Bucket:
    """So many requests in each window, for each key."""

    limit: int
    window: float
    _used: dict[Hashable, tuple[float, int]] = field(default_factory=dict)

    def take(self, key: Hashable = None) -> tuple[int, float]:
        """Return what remains, below zero if it is too many, and when that resets."""
        now = time.monotonic()
        until, used = self._used.get(key, (0.0, 0))
        if until <= now:
            until, used = now + self.window, 0
        self._used[key] = until, used + 1
        return self.limit - used - 1, until - now

    def headers(self, remaining: int, seconds: float) -> dict[str, str]:
        """Return what tells a client how to keep to the limit."""
        return {
            "X-RateLimit-Bucket": "messages",
            "X-RateLimit-Limit": str(self.limit),
            "X-RateLimit-Remaining": str(remaining),
            "X-RateLimit-Reset": f"{time.time() + seconds:.3f}",
            "X-RateLimit-Reset-After": f"{seconds + 0.001:.3f}",
        }
