"""The picture and the clip that the rehearsal model hands out, labelled as scripted."""

import asyncio
from functools import cache
from io import BytesIO
from pathlib import Path
import tempfile

from aiohttp import web

from .illustration import illustration

# A job is still running when it is first asked about.
POLLS = 2


@cache
def picture() -> bytes:
    """Return a PNG with dark outlines and flat colour."""
    illustration().save(png := BytesIO(), "PNG")
    return png.getvalue()


class Studio:
    """Video jobs, which are polled."""

    def __init__(self) -> None:
        self._polls: list[int] = []
        self._clip = b""

    def order(self) -> str:
        """Start a job and return its id."""
        self._polls.append(0)
        return f"job{len(self._polls) - 1}"

    def is_done(self, job_id: str) -> bool:
        """Count a poll, and return whether the job has finished."""
        try:
            index = int(job_id.removeprefix("job"))
            self._polls[index] += 1
        except (IndexError, ValueError) as err:
            raise web.HTTPNotFound from err
        return self._polls[index] >= POLLS

    async def async_clip(self) -> bytes:
        """Return two seconds of the picture as H.264 and AAC."""
        if not self._clip:
            with tempfile.TemporaryDirectory() as folder:
                clip = Path(folder, "clip.mp4")
                ffmpeg = await asyncio.create_subprocess_exec(
                    *("ffmpeg", "-v", "error", "-i", "-", "-f", "lavfi"),
                    *("-i", "anullsrc", "-vf", "format=yuv420p,loop=-1:1,fps=10"),
                    *("-preset", "ultrafast", "-crf", "30"),
                    *("-t", "2", "-movflags", "faststart", clip),
                    stdin=asyncio.subprocess.PIPE,
                )
                await ffmpeg.communicate(picture())
                self._clip = await asyncio.to_thread(clip.read_bytes)
        return self._clip
