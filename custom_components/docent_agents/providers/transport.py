"""The HTTP client that the providers' libraries are given.

They speak httpx, whose own pool probes every idle connection twice for each request,
and yields to the event loop several times before it writes. Core's aiohttp session
does neither.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import override
from urllib.request import getproxies_environment

import aiohttp
import httpx2
from yarl import URL

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.httpx_client import get_async_client


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError as err:
        raise httpx2.ReadTimeout(type(err).__name__) from err
    except aiohttp.ClientError as err:
        raise httpx2.NetworkError(type(err).__name__) from err


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    @override
    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_errors():
            async for chunk in self._response.content.iter_any():
                yield chunk

    @override
    async def aclose(self) -> None:
        self._response.release()


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    @override
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        limits = request.extensions["timeout"]
        with _as_httpx_errors():
            response = await self._session.request(
                request.method,
                URL(str(request.url), encoded=True),
                headers=request.headers.multi_items(),
                data=await request.aread() or None,
                allow_redirects=False,
                auto_decompress=False,
                timeout=aiohttp.ClientTimeout(
                    sock_connect=limits["connect"], sock_read=limits["read"]
                ),
            )
        return httpx2.Response(
            response.status, headers=response.raw_headers, stream=_Body(response)
        )


@callback
def async_http_client(hass: HomeAssistant) -> httpx2.AsyncClient:
    """Return a client that needs no closing."""
    # Of core's two clients, only this one follows HTTPS_PROXY.
    if getproxies_environment().keys() - {"no"}:
        return get_async_client(hass)
    return httpx2.AsyncClient(transport=_Transport(async_get_clientsession(hass)))
