"""Pictures as people send them reach every provider."""

from base64 import b64decode
from io import BytesIO
from random import Random

from PIL import ExifTags, Image
import pytest

from custom_components.docent.ask import Failure, Picture
from docent_toolkit.rehearsal.model.server import DIALECTS

from .asking import ask, failure
from .fixtures import add_agent


def saved(image, kind, said=None, **options):
    image.save(data := BytesIO(), kind, **options)
    return Picture(data.getvalue(), said or f"image/{kind.lower()}")


async def as_sent(hass, agent_id, model, picture):
    await ask(hass, agent_id, pictures=[picture])
    source = model.requests[-1]["messages"][-1]["content"][0]["source"]
    image = Image.open(BytesIO(b64decode(source["data"])))
    assert image.get_format_mimetype() == source["media_type"]
    return image


@pytest.mark.parametrize("provider", DIALECTS)
async def test_every_provider_takes_every_kind(hass, model, provider):
    small = Image.new("RGB", (40, 30), "red")
    noise = Image.frombytes("RGB", (1200, 1200), Random(1).randbytes(3 * 1200**2))
    large = saved(noise, "PNG", compress_level=0)
    pictures = [saved(small, "GIF"), saved(small, "WEBP"), large]
    await ask(hass, await add_agent(hass, model, provider), pictures=pictures)
    assert model.prompts[-1].pictures == 3


async def test_a_photo_goes_upright_small_and_without_its_place(hass, agent_id, model):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    photo = saved(Image.new("RGB", (4000, 3000)), "JPEG", exif=exif)
    sent = await as_sent(hass, agent_id, model, photo)
    assert (sent.size, dict(sent.getexif())) == ((1500, 2000), {})


async def test_a_wrong_label_and_a_clear_ground(hass, agent_id, model):
    clear = Image.new("RGBA", (8, 8))
    sent = await as_sent(hass, agent_id, model, saved(clear, "PNG", "image/jpeg"))
    assert sent.format == "PNG"
    sent = await as_sent(hass, agent_id, model, saved(clear, "WEBP"))
    assert sent.getpixel((0, 0)) == (255, 255, 255)


async def test_what_cannot_be_read_is_never_sent(hass, agent_id, model):
    huge = saved(Image.new("1", (9000, 8000)), "PNG")
    for picture in (huge, Picture(b"<html>", "image/png")):
        error = await failure(hass, agent_id, pictures=[picture])
        assert (error.failure, len(model.requests)) == (Failure.REFUSED, 0)
        assert "must be JPEG, PNG" in str(error)
