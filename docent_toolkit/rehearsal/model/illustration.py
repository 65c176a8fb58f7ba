"""The illustration that the rehearsal model draws, whatever it is asked for."""

from collections.abc import Sequence
import math

from PIL import Image, ImageDraw

SIZE = (900, 1600)
INK = "#26222b"
PINK, ROSE, CREAM = "#f7a8c4", "#e56b9a", "#fff3d6"

_SHARPNESS = 2
_LINE = 7 * _SHARPNESS


class _Easel:
    """Outlined shapes, drawn large so that their edges come out smooth."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", [side * _SHARPNESS for side in SIZE], "#fffdf7")
        self.draw = ImageDraw.Draw(self.image)

    def oval(self, fill: str, x: int, y: int, wide: int, high: int = 0) -> None:
        box = (x - wide, y - (high or wide), x + wide, y + (high or wide))
        self.draw.ellipse(_scaled(box), fill, INK, _LINE)

    def box(self, fill: str, radius: int, *box: int) -> None:
        self.draw.rounded_rectangle(_scaled(box), radius * _SHARPNESS, fill, INK, _LINE)

    def line(self, *points: float) -> None:
        self.draw.line(_scaled(points), INK, _LINE, "curve")

    def limb(self, fill: str, *points: int) -> None:
        self.draw.line(_scaled(points), INK, 46 * _SHARPNESS + 2 * _LINE, "curve")
        self.draw.line(_scaled(points), fill, 46 * _SHARPNESS, "curve")

    def shape(self, fill: str, points: Sequence[tuple[float, float]]) -> None:
        flat = [value for point in points for value in point]
        self.draw.polygon(_scaled(flat), fill)
        self.line(*flat, *flat[:4])


def _scaled(values: Sequence[float]) -> list[float]:
    return [value * _SHARPNESS for value in values]


def _ring(
    x: int, y: int, wide: int, high: int, lobes: int
) -> list[tuple[float, float]]:
    """Return a scalloped outline, for a cloud or a flower."""
    turns = [step * math.tau / 180 for step in range(180)]
    swell = [0.75 + 0.25 * abs(math.sin(turn * lobes / 2)) for turn in turns]
    return [
        (x + wide * size * math.cos(turn), y + high * size * math.sin(turn))
        for turn, size in zip(turns, swell, strict=True)
    ]


def illustration() -> Image.Image:
    """Return a waving pink robot in a meadow."""
    easel = _Easel()
    easel.box("#cfeaf7", 12, 50, 70, 850, 1440)
    hill = [(x, 1130 + 45 * math.sin(x / 130)) for x in range(54, 850, 8)]
    easel.shape("#9fd68b", [*hill, (846, 1436), (54, 1436)])
    easel.oval("#ffd34e", 700, 230, 80)
    for ray in range(10):
        across, down = math.cos(ray * math.tau / 10), math.sin(ray * math.tau / 10)
        easel.line(
            700 + 98 * across, 230 + 98 * down, 700 + 128 * across, 230 + 128 * down
        )
    easel.shape("#ffffff", _ring(240, 230, 140, 75, 7))
    for x in (375, 525):
        easel.limb(ROSE, x, 1080, x, 1260)
        easel.box(CREAM, 34, x - 62, 1240, x + 62, 1312)
    easel.limb(ROSE, 320, 870, 215, 950, 205, 1040)
    easel.limb(ROSE, 580, 870, 710, 820, 750, 690)
    easel.oval(CREAM, 205, 1060, 48)
    easel.oval(CREAM, 755, 665, 52)
    easel.box(ROSE, 10, 405, 750, 495, 820)
    easel.box(PINK, 70, 295, 800, 605, 1120)
    easel.box(CREAM, 30, 360, 880, 540, 1030)
    for x, colour in ((400, "#ef5350"), (450, "#ffd34e"), (500, "#4fc3f7")):
        easel.oval(colour, x, 930, 21)
    easel.line(395, 988, 425, 988, 440, 968, 460, 1006, 475, 988, 505, 988)
    easel.line(450, 470, 450, 400)
    easel.oval("#ef5350", 450, 380, 30)
    for x in (245, 655):
        easel.oval(ROSE, x, 615, 34, 58)
    easel.box(PINK, 100, 250, 460, 650, 770)
    easel.box(CREAM, 70, 295, 515, 605, 725)
    for x in (380, 520):
        easel.oval(INK, x, 595, 22, 30)
    easel.draw.chord(_scaled((400, 605, 500, 695)), 0, 180, "#ef5350", INK, _LINE)
    for x, y, colour in ((140, 1270, "#b39ddb"), (735, 1230, "#ffab66")):
        easel.line(x, y, x + 6, y + 115)
        easel.shape(colour, _ring(x, y, 54, 54, 6))
        easel.oval("#ffd34e", x, y, 20)
    place = _scaled((450, 1515))
    easel.draw.text(
        (place[0], place[1]), "Scripted picture", INK, None, "mm", font_size=130
    )
    return easel.image.reduce(_SHARPNESS)
