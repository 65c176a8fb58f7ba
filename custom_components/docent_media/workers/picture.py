"""Check a picture, and make a copy that any model or bridge takes."""

from collections.abc import Sequence

from PIL import Image, ImageOps, UnidentifiedImageError

from . import UnfitError

MAX_PIXELS = 64_000_000
LONGEST_SIDE = 2048

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP")
# KakaoTalk says "image/jpg", and phones save JPEG with a second frame as MPO.
_SAME = {"JPG": "JPEG", "MPO": "JPEG", "APNG": "PNG"}


def load(path: str, claims: Sequence[str] = ()) -> tuple[Image.Image, str]:
    """Return a picture, upright and on white, with the format of its file."""
    claimed = {_SAME.get(claim, claim) for claim in map(str.upper, claims)}
    try:
        with Image.open(path, formats=_FORMATS) as opened:
            kind = _SAME.get(opened.format or "", opened.format or "")
            if claimed and kind not in claimed:
                raise UnfitError("wrong_type")
            if opened.width * opened.height > MAX_PIXELS:
                raise UnfitError("too_many_pixels")
            opened.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            picture = ImageOps.exif_transpose(opened)
    except UnidentifiedImageError as err:
        raise UnfitError("wrong_type") from err
    except Image.DecompressionBombError as err:
        raise UnfitError("too_many_pixels") from err
    except (OSError, SyntaxError, ValueError) as err:
        raise UnfitError("damaged") from err
    if picture.mode == "I;16":
        picture = picture.point(lambda level: level / 256).convert("L")
    picture = picture.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture)
    return flat, kind


def run(source: str, target: str, claims: Sequence[str] = ()) -> str:
    """Write a JPEG without the camera's metadata, and return the source's format."""
    picture, kind = load(source, claims)
    picture.save(target, "JPEG", quality=90)
    return kind
