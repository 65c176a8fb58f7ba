"""A turn's pictures as files, which is the only form in which agents take them."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from hashlib import sha256
import mimetypes
from pathlib import Path
import shutil
import tempfile

from homeassistant.components.conversation import Attachment
from homeassistant.core import HomeAssistant
from homeassistant.util.ulid import ulid_now

from ..const import DOMAIN
from .question import AskError, Failure, Picture

MAX_PICTURES = 32
MAX_PICTURE_BYTES = 20 * 2**20
"""For all of a turn's pictures together."""


def _prefix(hass: HomeAssistant) -> str:
    """Name this installation's folders, which stay out of its backups."""
    return f"{DOMAIN}-{sha256(hass.config.config_dir.encode()).hexdigest()[:12]}-"


async def async_clear_attachments(hass: HomeAssistant) -> None:
    """Delete what a crash left behind."""

    def clear() -> None:
        for folder in Path(tempfile.gettempdir()).glob(f"{_prefix(hass)}*"):
            shutil.rmtree(folder, ignore_errors=True)

    await hass.async_add_executor_job(clear)


@asynccontextmanager
async def async_attach(
    hass: HomeAssistant, pictures: Sequence[Picture]
) -> AsyncIterator[list[Attachment] | None]:
    """Keep the pictures in a private folder until the block ends."""
    if not pictures:
        yield None
        return
    size = sum(len(picture.data) for picture in pictures)
    if len(pictures) > MAX_PICTURES or size > MAX_PICTURE_BYTES:
        raise AskError(Failure.REFUSED)
    name = _prefix(hass) + ulid_now()

    def write() -> list[Attachment]:
        folder = Path(tempfile.gettempdir(), name)
        folder.mkdir(mode=0o700)
        attachments = []
        for number, picture in enumerate(pictures):
            suffix = mimetypes.guess_extension(picture.mime_type) or ""
            (path := folder / f"{number}{suffix}").write_bytes(picture.data)
            attachments.append(Attachment(path.name, picture.mime_type, path))
        return attachments

    def delete() -> None:
        shutil.rmtree(Path(tempfile.gettempdir(), name), ignore_errors=True)

    async def async_delete() -> None:
        await asyncio.wait([writing])
        await hass.async_add_executor_job(delete)

    writing = hass.async_add_executor_job(write)
    try:
        yield await asyncio.shield(writing)
    finally:
        await asyncio.shield(hass.async_create_task(async_delete()))
