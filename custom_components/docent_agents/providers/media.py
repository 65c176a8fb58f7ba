"""Pictures and clips, on their way to and from a provider."""

from base64 import b64encode
from collections.abc import Mapping

import httpx2

from custom_components.docent.ask import Failure, Picture

from ..errors import AgentError, Reason

MAX_DOWNLOAD_BYTES = 100 * 2**20
DOWNLOAD_SECONDS = 60

_SIGNATURES = {
    b"\x89PNG": "image/png",
    b"\xff\xd8": "image/jpeg",
    b"RIFF": "image/webp",
}


def data_url(picture: Picture) -> str:
    """Return a picture as a data: URL."""
    return f"data:{picture.mime_type};base64,{b64encode(picture.data).decode()}"


def as_picture(data: bytes | None) -> Picture:
    """Return a generated image. Providers often leave out or misstate its type."""
    for signature, mime_type in _SIGNATURES.items():
        if data and data.startswith(signature):
            return Picture(data, mime_type)
    raise AgentError(Failure.EMPTY)


async def async_download(
    http: httpx2.AsyncClient,
    base_url: str,
    url: str,
    credentials: Mapping[str, str] | None = None,
) -> bytes:
    """Fetch a result. Only the account's own address gets its key, or plain HTTP."""
    target = httpx2.URL(url)
    for _ in range(3):
        own = _origin(target) == _origin(httpx2.URL(base_url))
        if not own and target.scheme != "https":
            break
        async with http.stream(
            "GET",
            target,
            headers=credentials if own else None,
            timeout=DOWNLOAD_SECONDS,
        ) as response:
            if response.next_request:
                target = response.next_request.url
                continue
            if not response.is_success:
                break
            data = bytearray()
            async for chunk in response.aiter_bytes():
                data += chunk
                if len(data) > MAX_DOWNLOAD_BYTES:
                    raise AgentError(Failure.SERVER, Reason.DOWNLOAD)
            return bytes(data)
    raise AgentError(Failure.SERVER, Reason.DOWNLOAD)


def _origin(url: httpx2.URL) -> tuple[str, bytes]:
    return url.scheme, url.netloc
