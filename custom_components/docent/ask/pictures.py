"""Pictures in a form that every provider takes.

Gemini refuses GIF, Grok takes only JPEG and PNG, and Claude refuses a picture of more
than 5 MB, or one whose bytes are not of the stated type.
"""

from io import BytesIO

from PIL import Image, ImageOps

from .question import Picture

FORMATS = ("GIF", "JPEG", "PNG", "WEBP")
MAX_PIXELS = 64_000_000
LONGEST_SIDE = 2000
KEPT_BYTES = 2**20

_KEPT_TYPES = ("image/jpeg", "image/png")


def fit_picture(data: bytes) -> Picture:
    """Return an image by its bytes alone, or raise ValueError. This blocks."""
    try:
        return _fit(data)
    except (OSError, SyntaxError, Image.DecompressionBombError) as err:
        raise ValueError("not a readable image") from err


def _fit(data: bytes) -> Picture:
    with Image.open(BytesIO(data), formats=FORMATS) as image:
        kind = image.get_format_mimetype()
        # EXIF can turn a photo on its side, and say where it was taken.
        if (
            kind in _KEPT_TYPES
            and len(data) <= KEPT_BYTES
            and max(image.size) <= LONGEST_SIDE
            and not image.getexif()
        ):
            image.load()
            return Picture(data, kind)
        # A JPEG can be decoded at a fraction of its size.
        image.draft(None, (LONGEST_SIDE // 2, LONGEST_SIDE // 2))
        if image.width * image.height > MAX_PIXELS:
            raise ValueError("too many pixels")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    flat.save(jpeg := BytesIO(), "JPEG", quality=85)
    return Picture(jpeg.getvalue(), "image/jpeg")
