"""Play the strokes back, frame by frame, into FFmpeg."""

from collections.abc import Iterator
from functools import cache
import subprocess

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .. import UnfitError, ffmpeg
from . import tools
from .sheet import HEIGHT, WIDTH, Pixels, Sheet, Strokes

FPS = 30
SECONDS = 10
PEN_FRAMES = 132
BRUSH_FRAMES = 126
MOVE_FRAMES = 6
"""For a tool to come onto the page or to leave it."""
WETNESS = (0.62, 0.74, 0.84, 0.93, 1.0)
"""How strong fresh paint looks, frame by frame, as it soaks in."""
AWAY = np.array([WIDTH + 100, HEIGHT * 0.8])

type Place = NDArray[np.float64]
type Shot = tuple[Image.Image | None, Place]


def shoot(sheet: Sheet, pen: Strokes, brush: Strokes, target: str, limit: int) -> None:
    """Write the film, within a limit in bytes."""
    if not pen.pixels.size and not brush.pixels.size:
        raise UnfitError("blank_picture")
    rate = str(min(8_000_000, int(0.8 * 8 * limit / (SECONDS + 1))))
    page = np.empty_like(sheet.finished)
    page[:] = sheet.paper
    with ffmpeg.running(
        *("-f", "rawvideo", "-pixel_format", "rgb24", "-framerate", str(FPS)),
        *("-video_size", f"{WIDTH}x{HEIGHT}", "-i", "-", *ffmpeg.SILENCE),
        *("-vf", "scale=out_color_matrix=bt709,format=yuv420p", "-colorspace", "bt709"),
        *("-c:v", "libx264", "-preset", "superfast", "-crf", "21", "-bf", "0"),
        *("-maxrate", rate, "-bufsize", rate, "-threads", "2", "-c:a", "aac"),
        *("-t", str(SECONDS), "-movflags", "faststart", target),
        stdin=subprocess.PIPE,
    ) as encoder:
        assert encoder.stdin
        shots = _shots(sheet, pen, brush, page.reshape(-1, 3))
        for _ in range(SECONDS * FPS):
            tool, place = next(shots, (None, AWAY))
            left, top = (int(v) for v in np.maximum(place - tools.TIP, 0))
            under = page[top : top + tools.SIZE, left : left + tools.SIZE]
            kept = under.copy()
            if tool and under.size:
                patch = Image.fromarray(kept)
                x, y = place - tools.TIP - (left, top)
                patch.paste(tool, (int(x), int(y)), tool)
                under[:] = np.asarray(patch)
            encoder.stdin.write(page.data)
            under[:] = kept


def _shots(sheet: Sheet, pen: Strokes, brush: Strokes, page: Pixels) -> Iterator[Shot]:
    """Change the page for each frame, and yield the tool and where its tip is."""
    outlined, finished = sheet.outlined.reshape(-1, 3), sheet.finished.reshape(-1, 3)
    if pen.pixels.size:
        nib = tools.pen()
        yield from _move(nib, AWAY, _place(pen.pixels[0]))
        for pixels, tip in _steps(pen, PEN_FRAMES, 1):
            page[pixels] = outlined[pixels]
            yield nib, tip
        yield from _move(nib, tip, AWAY)
    dipped = cache(tools.brush)
    hairs, tip = dipped("white"), AWAY
    wet: list[NDArray[np.int32]] = []

    def soak(pixels: NDArray[np.int32]) -> None:
        wet[:] = [pixels, *wet[: len(WETNESS) - 1]]
        for strength, coat in zip(WETNESS, wet, strict=False):
            below = outlined[coat].astype(np.float32)
            page[coat] = below + (finished[coat] - below) * strength

    if brush.pixels.size:
        yield from _move(hairs, AWAY, _place(brush.pixels[0]))
        for pixels, tip in _steps(brush, BRUSH_FRAMES, 300):
            soak(pixels)
            if pixels.size:
                paint = np.median(finished[pixels[-1000:]], axis=0) // 16 * 16 + 8
                hairs = dipped(tuple(int(level) for level in paint))
            yield hairs, tip
    # What needed no paint differs a little from the paper, and settles unnoticed.
    for step, shot in enumerate(_move(hairs, tip, AWAY)):
        page += ((finished.astype(np.int16) - page) // (MOVE_FRAMES - step)).astype(
            np.uint8
        )
        yield shot


def _steps(
    strokes: Strokes, frames: int, tip_pixels: int
) -> Iterator[tuple[NDArray[np.int32], Place]]:
    """Yield each frame's new pixels, and the place that the tool has come to."""
    moments = np.linspace(0, strokes.times[-1], frames + 1, dtype=np.float32)[1:]
    start = 0
    for moment, end in zip(
        moments, strokes.times.searchsorted(moments, "right"), strict=True
    ):
        latest = strokes.pixels[max(end - tip_pixels, 0) : max(end, 1)]
        tip = np.median(_place(latest), axis=1)
        if 0 < end < strokes.times.size and tip_pixels == 1:
            # Between two lines, the pen is on its way from one to the other.
            before, after = strokes.times[end - 1 : end + 1]
            share = (moment - before) / (after - before)
            tip += (_place(strokes.pixels[end]) - tip) * share
        yield strokes.pixels[start:end], tip
        start = end


def _place(pixels: NDArray[np.int32]) -> Place:
    return np.array([pixels % WIDTH, pixels // WIDTH], np.float64)


def _move(tool: Image.Image, start: Place, end: Place) -> Iterator[Shot]:
    for share in np.linspace(0, 1, MOVE_FRAMES):
        yield tool, start + (end - start) * share * share * (3 - 2 * share)
