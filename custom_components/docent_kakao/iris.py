"""The few routes of Iris that the bridge uses.

Iris also hands out the account's tokens, at `/aot`. Nothing here can ask for them.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Literal

import aiohttp
from aiohttp import hdrs

from homeassistant.util.json import json_loads_object

HEARTBEAT = 20
TIMEOUT = aiohttp.ClientTimeout(total=15)
UPLOAD_TIMEOUT = aiohttp.ClientTimeout(total=120, sock_connect=15)

type Route = Literal["/config", "/health", "/query", "/reply", "/dashboard/status"]


class IrisError(Exception):
    """A request failed, perhaps after Iris had acted on it."""


class UnreachableError(IrisError):
    """No connection was made, so nothing was sent."""


class RefusedError(IrisError):
    """Iris answered with an error."""


class UnauthorizedError(RefusedError):
    """The fork wants another token."""


@dataclass(frozen=True, slots=True)
class Identity:
    """Which Iris answers."""

    account_id: str
    """`0` until the account has sent something and Iris has been restarted."""
    fork: bool


@contextmanager
def _own_errors() -> Iterator[None]:
    """Raise errors that hold nothing of a body, which may be someone's words."""
    try:
        yield
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as err:
        raise UnreachableError(type(err).__name__) from None
    except aiohttp.ClientResponseError as err:
        denied = err.status == HTTPStatus.UNAUTHORIZED
        raise (UnauthorizedError if denied else RefusedError)(err.status) from None
    except (aiohttp.ClientError, TimeoutError, ValueError) as err:
        raise IrisError(type(err).__name__) from None


class Iris:
    """A client of one Iris."""

    def __init__(
        self, session: aiohttp.ClientSession, url: str, token: str | None
    ) -> None:
        self._session = session
        self._url = url
        self._headers = {hdrs.AUTHORIZATION: f"Bearer {token}"} if token else {}

    async def async_identify(self) -> Identity:
        """Return the account, and whether this is the fork: only it has `/health`."""
        config = await self._async_request("/config")
        if not isinstance(account_id := config.get("bot_id"), int):
            raise RefusedError("not Iris")
        try:
            await self._async_request("/health")
        except RefusedError:
            return Identity(str(account_id), fork=False)
        return Identity(str(account_id), fork=True)

    async def async_query(self, query: str, *bind: object) -> list[dict[str, Any]]:
        """Return rows of KakaoTalk's database, each value a string or None."""
        body = {"query": query, "bind": [str(value) for value in bind]}
        return _rows(await self._async_request("/query", json=body), "data")

    async def async_last_logs(self) -> list[dict[str, Any]]:
        """Return the last 50 rows that Iris has seen since it started, newest first."""
        return _rows(await self._async_request("/dashboard/status"), "lastLogs")

    async def async_reply(self, body: bytes | AsyncIterator[bytes]) -> None:
        """Hand over a JSON reply. Success says nothing of whether it will show."""
        answer = await self._async_request(
            "/reply", TIMEOUT if isinstance(body, bytes) else UPLOAD_TIMEOUT, data=body
        )
        if answer.get("success") is False:
            raise RefusedError("not accepted")

    @asynccontextmanager
    async def async_listen(self) -> AsyncIterator[aiohttp.ClientWebSocketResponse]:
        """Open the stream of new rows."""
        with _own_errors():
            async with asyncio.timeout(TIMEOUT.total):
                socket = await self._session.ws_connect(
                    f"{self._url}/ws", headers=self._headers, heartbeat=HEARTBEAT
                )
        async with socket:
            yield socket

    async def _async_request(
        self, route: Route, timeout: aiohttp.ClientTimeout = TIMEOUT, **body: Any
    ) -> dict[str, Any]:
        with _own_errors():
            async with self._session.request(
                hdrs.METH_POST if body else hdrs.METH_GET,
                self._url + route,
                headers={**self._headers, hdrs.CONTENT_TYPE: "application/json"},
                timeout=timeout,
                allow_redirects=False,
                raise_for_status=True,
                **body,
            ) as response:
                return json_loads_object(await response.read())


def _rows(answer: dict[str, Any], key: str) -> list[dict[str, Any]]:
    rows = answer.get(key)
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise RefusedError("no rows")
    return rows
