"""The pen and the brush that the film shows. Each sprite has its tip at `TIP`."""

from collections.abc import Sequence

from PIL import Image, ImageChops, ImageDraw, ImageFilter

SIZE = 520
TIP = (40, 40)
TILT = -52
"""Degrees. They lean down and to the right, as in a right hand."""

type Colour = tuple[int, ...] | str
type Part = tuple[Colour, Sequence[tuple[int, float]]]
"""A colour and a profile, as half widths at distances from the tip."""

_SHARPNESS = 2


def pen() -> Image.Image:
    """Return a fineliner."""
    return _turned(
        ("#1d1b22", ((0, 1.5), (16, 4))),
        ("#b9bec7", ((14, 4), (34, 6), (62, 15))),
        ("#2a2d38", ((60, 15), (150, 19))),
        ("#d9b45b", ((148, 20), (160, 20))),
        ("#24406e", ((160, 20), (420, 19), (440, 14))),
        ("#d9b45b", ((438, 14), (450, 9))),
    )


def brush(paint: Colour) -> Image.Image:
    """Return a round brush that has been dipped in a colour."""
    return _turned(
        ("#6b4a2f", ((60, 27), (85, 25), (118, 16))),
        (paint, ((0, 2), (10, 10), (26, 19), (46, 26), (66, 27), (76, 26))),
        ("#c3c7cf", ((114, 17), (190, 15))),
        ("#a8392f", ((188, 15), (260, 19), (460, 9), (472, 5))),
    )


def _turned(*parts: Part) -> Image.Image:
    side, middle = SIZE * _SHARPNESS, SIZE * _SHARPNESS // 2
    flat = Image.new("RGBA", (side, side))
    draw = ImageDraw.Draw(flat, "RGBA")
    light = Image.new("RGBA", flat.size)

    def band(profile: Sequence[tuple[int, float]], *edges: float) -> list[float]:
        return [
            coordinate
            for edge, step in zip(edges, (1, -1), strict=True)
            for along, half in profile[::step]
            for coordinate in (
                (TIP[0] + along) * _SHARPNESS,
                middle + edge * half * _SHARPNESS,
            )
        ]

    for colour, profile in parts:
        draw.polygon(band(profile, -1, 1), colour, "#00000099", _SHARPNESS)
        ImageDraw.Draw(light).polygon(band(profile, -0.65, -0.3), "#ffffff55")
        ImageDraw.Draw(light).polygon(band(profile, 0.45, 1), "#00000040")
    flat.alpha_composite(light)

    def tilted(picture: Image.Image, degrees: float) -> Image.Image:
        return picture.rotate(
            degrees,
            Image.Resampling.BILINEAR,
            center=(TIP[0] * _SHARPNESS, middle),
            translate=(0, TIP[1] * _SHARPNESS - middle),
        ).reduce(_SHARPNESS)

    shade = tilted(flat.getchannel("A"), TILT - 13).filter(ImageFilter.GaussianBlur(7))
    sprite = Image.new("RGBA", shade.size)
    sprite.putalpha(ImageChops.multiply(shade, Image.new("L", shade.size, 60)))
    sprite.alpha_composite(tilted(flat, TILT))
    return sprite
