"""Lay an illustration on paper, and tell its outlines from its colour."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from .. import picture

WIDTH, HEIGHT = 1080, 1920
PAPER = (253, 251, 245)
INK = (45, 42, 50)
WIDEST_LINE = 27
"""Anything dark and wider is a shape: the pen goes round it and the brush fills it."""
UNLINED = 0.2
"""When more than this share of a picture's edges has no outline, they are sketched."""

type Pixels = NDArray[np.uint8]
type Mask = NDArray[np.bool_]
type Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Sheet:
    """The page: blank, in outline, and finished."""

    paper: Pixels
    """One colour."""
    ink: Mask
    outlined: Pixels
    finished: Pixels


@dataclass(frozen=True, slots=True)
class Strokes:
    """The order in which a tool reaches pixels, over a time from 0 to 1."""

    pixels: NDArray[np.int32]
    """Indices into the flattened page."""
    times: Floats


def prepare(path: str) -> Sheet:
    """Return the page for a picture of any shape, which is never cropped."""
    art = ImageOps.contain(picture.load(path)[0], (WIDTH, HEIGHT))
    drawn = np.asarray(art)
    rim = np.concatenate([drawn[0], drawn[-1], drawn[:, 0], drawn[:, -1]])
    ground = np.median(rim, axis=0)
    paper = np.array(ground if ground.min() > 215 else PAPER, np.uint8)
    page = Image.new("RGB", (WIDTH, HEIGHT), tuple(paper.tolist()))
    left, top = (WIDTH - art.width) // 2, (HEIGHT - art.height) // 2
    page.paste(art, (left, top))
    finished = np.asarray(page)
    cover = _outlines(np.asarray(page.convert("L")))
    edges = _edges(drawn)
    within = cover[top : top + art.height, left : left + art.width]
    unlined = _without_specks(edges * ~ndimage.maximum_filter(within > 0.5, 15))
    if unlined.sum() > UNLINED * edges.sum():
        np.maximum(within, unlined, out=within)
    ink = cover > 0.05
    # Lines keep their own colour where it is dark enough to be a pen's.
    own = finished[ink]
    colour = np.where(own.max(axis=1, keepdims=True) < 110, own, INK)
    outlined = np.empty_like(finished)
    outlined[:] = paper
    outlined[ink] = paper + (colour - paper.astype(np.float32)) * cover[ink, None]
    return Sheet(paper, ink, outlined, finished)


def _outlines(grey: Pixels) -> Floats:
    """Return how far each pixel is covered by a dark line."""
    around = ndimage.grey_closing(grey, WIDEST_LINE).astype(np.float32)
    darkest = ndimage.minimum_filter(grey, 5)
    depth = around - darkest
    cover = np.clip((around - grey) / np.maximum(depth, 1) * 1.3 - 0.2, 0, 1)
    cover *= np.clip((depth - 30) / 20, 0, 1) * (darkest < 120)
    shapes = around < 70
    cover[shapes & ~ndimage.minimum_filter(shapes, 11)] = 1
    return _without_specks(cover)


def _edges(colours: Pixels) -> Floats:
    """Return lines along the strongest changes of colour."""
    change = np.zeros(colours.shape[:2], np.float32)
    for channel in np.moveaxis(colours, 2, 0):
        slope = ndimage.gaussian_gradient_magnitude(channel.astype(np.float32), 2)
        np.maximum(change, slope, out=change)
    crest = ndimage.maximum_filter(change, 9)
    least = max(2.5, float(np.percentile(change[::4, ::4], 85)))
    cover = np.clip((change / np.maximum(crest, 1) - 0.55) * 4, 0, 1) * (crest > least)
    return _without_specks(cover)


def _without_specks(cover: Floats) -> Floats:
    marks, _ = ndimage.label(cover > 0.05, np.ones((3, 3)))
    cover[np.bincount(marks.ravel())[marks] < 40] = 0
    return cover
