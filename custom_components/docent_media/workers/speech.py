"""Decode a recording, and find where to cut it."""

from array import array
from collections.abc import Iterator
from pathlib import Path
import subprocess

import numpy as np
from numpy.typing import NDArray

from . import UnfitError, ffmpeg

RATE = 16_000
FRAMES = 50
"""Loudness is measured this often a second."""
FRAME_BYTES = 2 * RATE // FRAMES

LONGEST = 28 * FRAMES
"""Whisper and GLM's recogniser take 30 seconds."""
SHORTEST = 8 * FRAMES
PAUSE = FRAMES * 6 // 10
MARGIN = FRAMES // 4
GAP = 2 * FRAMES
"""Silence this long is left out, because recognisers invent words for it."""
SILENT = 10.0
"""A loudness, out of 32,768, below which a frame is silent in any recording."""


def cut(loudness: NDArray[np.float32]) -> Iterator[tuple[int, int]]:
    """Yield the spans of frames that hold sound, cut at the best pauses."""
    if not loudness.size:
        return
    floor, peak = np.percentile(loudness, (5, 99))
    # Erring low: a quiet speaker must not be dropped for a loud one.
    heard = loudness > max(SILENT, min(2 * floor, peak / 30))
    if not (sounds := np.flatnonzero(heard)).size:
        return
    calm = np.convolve(loudness, np.hanning(PAUSE + 2)[1:-1])[PAUSE // 2 :]
    calm /= PAUSE / 2
    for stretch in np.split(sounds, np.flatnonzero(np.diff(sounds) > GAP) + 1):
        if stretch.size < 3:
            continue
        start = max(int(stretch[0]) - MARGIN, 0)
        end = min(int(stretch[-1]) + 1 + MARGIN, loudness.size)
        while end - start > LONGEST:
            window = calm[start + SHORTEST : min(start + LONGEST, end - 2 * FRAMES)]
            # Only the best pause will do: a quiet speaker looks like a lesser one.
            first = int(np.argmax(window <= window.min() * 1.5))
            middle = start + SHORTEST + first + int(window[first:][:PAUSE].argmin())
            yield start, middle
            start = middle
        yield start, end


def run(source: str, target: str, formats: str, longest: int) -> list[list[float]]:
    """Write 16 kHz mono samples, and return each segment's start and end in seconds."""
    contents = ffmpeg.probe(source, formats)
    stated = 0 if contents.estimated else contents.seconds
    if contents.audio is None:
        raise UnfitError("wrong_type")
    if stated > longest:
        raise UnfitError("recording_too_long")
    loudness = array("f")
    with (
        ffmpeg.running(
            *ffmpeg.source(source, formats),
            *("-map", "0:a:0", "-t", str(longest + 1), "-ac", "1", "-ar", str(RATE)),
            *("-f", "s16le", "-"),
            stdout=subprocess.PIPE,
        ) as decoder,
        Path(target).open("wb") as samples,
    ):
        while decoder.stdout and (block := decoder.stdout.read(500 * FRAME_BYTES)):
            samples.write(block)
            whole = block[: len(block) - len(block) % FRAME_BYTES]
            frames = np.frombuffer(whole, "<i2").reshape(-1, FRAME_BYTES // 2)
            loudness.extend(frames.std(axis=1))
    seconds = len(loudness) / FRAMES
    if seconds > longest:
        raise UnfitError("recording_too_long")
    if seconds < 0.95 * stated - 1:
        raise UnfitError("damaged")
    spans = cut(np.frombuffer(loudness, np.float32))
    return [[start / FRAMES, end / FRAMES] for start, end in spans]
