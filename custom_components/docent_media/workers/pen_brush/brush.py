"""Colour one area after another, in curved strokes that go back and forth."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from .sheet import HEIGHT, WIDTH, Floats, Sheet, Strokes

SCALE = 2
"""Areas are found at half size."""
COLOURS = 12
MAX_AREAS = 36
LEAST_AREA = 60
BARE = 10
"""A colour this close to the paper's needs no paint."""
NARROWEST, WIDEST = 26, 130

type Labels = NDArray[np.int32]


def plan(sheet: Sheet) -> Strokes:
    """Return when each coloured pixel is painted."""
    areas = _areas(sheet).repeat(SCALE, axis=0).repeat(SCALE, axis=1).ravel()
    random = np.random.default_rng(0)
    pixels, lengths = [np.empty(0, np.int32)], [np.empty(0, np.float32)]
    for area in range(1, areas.max() + 1):
        inside = np.flatnonzero(areas == area).astype(np.int32)
        width = min(max(math.sqrt(inside.size) / 4, NARROWEST), WIDEST)
        pixels.append(inside[_scribble(inside, width, random).argsort()])
        lengths.append(np.full(inside.size, 1 / width, np.float32))
    travelled = np.concatenate(lengths).cumsum(dtype=np.float64)
    times = travelled / travelled.max(initial=1)
    return Strokes(np.concatenate(pixels), times.astype(np.float32))


def _areas(sheet: Sheet) -> Labels:
    """Return areas of one colour, numbered in the order of painting. Paper is 0."""
    colours = sheet.finished[::SCALE, ::SCALE]
    ink = ndimage.maximum_filter(sheet.ink, 3)[::SCALE, ::SCALE]
    bare = np.abs(colours.astype(np.int16) - sheet.paper).max(axis=2) <= BARE
    palette = Image.fromarray(colours).quantize(COLOURS, Image.Quantize.FASTOCTREE)
    shades = np.where(ink | bare, -1, np.asarray(palette).astype(np.int8))
    patches = np.zeros(ink.shape, np.int32)
    for shade in range(COLOURS):
        found, _ = ndimage.label(ndimage.binary_opening(shades == shade))
        patches += np.where(found, found + patches.max(), 0)
    sizes = np.bincount(patches.ravel())
    sizes[0] = 0
    largest = [p for p in sizes.argsort()[::-1][:MAX_AREAS] if sizes[p] >= LEAST_AREA]
    if not largest:
        return np.where(bare | ink, 0, 1).astype(np.int32)
    numbers = np.zeros(sizes.size, np.int32)
    numbers[_in_order(patches, largest, colours)] = np.arange(len(largest)) + 1
    areas = numbers[patches]
    # Lines and small details take their paint with the area next to them.
    away, nearest = ndimage.distance_transform_edt(areas == 0, return_indices=True)
    needed = (away < 6) | ndimage.maximum_filter(~bare & ~ink, 3)
    return np.where(needed, areas[*nearest], 0)


def _in_order(
    patches: Labels, largest: list[int], colours: NDArray[np.uint8]
) -> list[int]:
    """Stay near and keep to one colour, and leave the background for last."""
    place = {p: np.argwhere(patches == p).mean(axis=0) for p in largest}
    paint = {p: colours[patches == p].mean(axis=0) for p in largest}
    rim = {*patches[0], *patches[-1], *patches[:, 0], *patches[:, -1]}
    left = sorted(largest, key=lambda patch: patch in rim)
    ordered = [left.pop(0)]
    while left:
        last = ordered[-1]
        costs = [
            math.dist(place[last], place[patch])
            + 3 * math.dist(paint[last], paint[patch])
            + (2 * HEIGHT if patch in rim else 0)
            for patch in left
        ]
        ordered.append(left.pop(costs.index(min(costs))))
    return ordered


def _scribble(
    pixels: NDArray[np.int32], width: float, random: np.random.Generator
) -> Floats:
    """Return a key that sorts an area's pixels as a brush would pass over them."""
    y, x = (part.astype(np.float32) for part in np.divmod(pixels, WIDTH))
    x, y = x - x.mean(), y - y.mean()
    slant = random.uniform(-0.95, -0.35)
    along = x * math.cos(slant) + y * math.sin(slant)
    across = y * math.cos(slant) - x * math.sin(slant)
    reach = float(np.abs(along).max()) + width
    # A wrist swings in an arc, and no two passes are quite parallel.
    across -= 0.25 * along**2 / reach
    across += 0.18 * width * np.sin(along / (1.3 * width) + across / width * 1.7)
    across -= across.min()
    bristles = ndimage.gaussian_filter1d(random.normal(size=4 * HEIGHT), 1.2)
    streak = bristles.astype(np.float32)[across.astype(np.int32) % bristles.size]
    row, offset = np.divmod(across / width + 0.09 * streak + 1, 1)
    # The middle of the tip leads, and single hairs run ahead or trail.
    lag = width * (2 * (offset - 0.5) ** 2 + 0.45 * streak)
    key: Floats = row * 4 * reach + np.where(row % 2, along, -along) + lag
    return key
