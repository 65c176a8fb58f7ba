"""Turn an attachment into a picture that every provider takes."""

import asyncio
from io import BytesIO

from PIL import Image, ImageOps

from custom_components.docent.ask import Picture

from ..bot import Bot
from ..download import DownloadError, async_download
from ..message import Attachment

PATIENCE = 20
MAX_PIXELS = 64_000_000
# Among many pictures, Claude refuses a side longer than 2,000.
MAX_SIDE = 1568
# Its limit of 5 MB counts the base64.
MAX_AS_IT_IS = 3 * 2**20

_READ = ("PNG", "JPEG", "GIF", "WEBP")
_SENT = ("PNG", "JPEG", "WEBP")


async def async_picture(
    bot: Bot, attachment: Attachment, limit: int
) -> tuple[Picture, int]:
    """Return a picture and the bytes that were read for it, or raise DownloadError."""
    if (attachment.size or 0) > limit:
        raise DownloadError("too_large")
    try:
        async with asyncio.timeout(PATIENCE):
            chunks = [chunk async for chunk in async_download(bot, attachment, limit)]
    except TimeoutError:
        raise DownloadError("broken") from None
    data = b"".join(chunks)
    return await bot.hass.async_add_executor_job(_read, data), len(data)


def _read(data: bytes) -> Picture:
    """Go by the bytes alone. What moves becomes a still, and a photo loses its tags."""
    try:
        with Image.open(BytesIO(data), formats=_READ) as image:
            if image.width * image.height > MAX_PIXELS:
                raise DownloadError("too_large")
            if (
                image.format in _SENT
                and max(image.size) <= MAX_SIDE
                and len(data) <= MAX_AS_IT_IS
                and not getattr(image, "is_animated", False)
                and not image.getexif()
            ):
                image.load()
                return Picture(data, Image.MIME[image.format])
            image.thumbnail((MAX_SIDE, MAX_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        raise DownloadError("broken") from None
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    flat.save(still := BytesIO(), "JPEG", quality=88)
    return Picture(still.getvalue(), "image/jpeg")
