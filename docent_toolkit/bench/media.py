"""Time and memory of the media skills' child processes, with FFmpeg counted."""

import argparse
import asyncio
from contextlib import suppress
from pathlib import Path
import subprocess
import tempfile
import time
from typing import Any

import psutil  # type: ignore[import-untyped]

from custom_components.docent_media.children import async_run_worker

from ..rehearsal.model.studio import picture
from ..rehearsal.video_site import Video, VideoSite

MIB = 2**20
PEN_BRUSH_SECONDS, PEN_BRUSH_MEGABYTES = 20, 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Take pictures to draw, and which skills to measure."""
    parser.add_argument("pictures", nargs="*", type=Path, help="more for pen-brush")
    parser.add_argument("--only", choices=("pen-brush", "voice", "youtube"))
    parser.add_argument("--keep", type=Path, help="a folder to leave the results in")


def run(args: argparse.Namespace) -> int:
    """Print a line for each run. Fail if a pen-brush film misses its budget."""
    with tempfile.TemporaryDirectory() as temporary:
        (folder := args.keep or Path(temporary)).mkdir(parents=True, exist_ok=True)
        print(f"{'':34}{'seconds':>8}{'CPU s':>8}{'peak MB':>9}{'out MiB':>9}")
        met = True
        if args.only in (None, "pen-brush"):
            met = _pen_brush(folder, args.pictures)
        if args.only in (None, "voice"):
            _voice(folder)
        if args.only in (None, "youtube"):
            asyncio.run(_async_youtube(folder))
    return int(not met)


def _pen_brush(folder: Path, pictures: list[Path]) -> bool:
    (own := folder / "rehearsal.png").write_bytes(picture())
    figures = [
        asyncio.run(
            _async_measure(
                *(f"pen-brush, {path.name}", "pen_brush", folder),
                source=str(path.resolve()),
                target=f"{path.stem}.mp4",
                limit=10 * MIB,
            )
        )
        for path in (own, *pictures)
    ]
    return all(
        s <= PEN_BRUSH_SECONDS and mb <= PEN_BRUSH_MEGABYTES for s, mb in figures
    )


def _voice(folder: Path) -> None:
    for minutes in (6, 60):
        talk = f"aevalsrc='sin(1500*t)*lt(mod(t,9),8)/4':s=16000:d={60 * minutes}"
        command = ("ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", talk, "talk.mp3")
        subprocess.run(command, cwd=folder, check=True)
        asyncio.run(
            _async_measure(
                *(f"voice, {minutes} minutes of MP3", "speech", folder),
                source="talk.mp3",
                target="talk.pcm",
                formats="mp3",
                longest=7200,
            )
        )


async def _async_youtube(folder: Path) -> None:
    site = VideoSite(folder / "site")
    async with site.async_running():
        # The second has the bit rate of five minutes on Discord.
        for seconds, limit in ((30, 42), (30, 1)):
            video = site.videos["benchmark00"] = Video(seconds, 854, 480, noisy=True)
            for track in (True, False):
                await site.async_film(video, track)
            await _async_measure(
                *(f"YouTube, {seconds} s into {limit} MiB", "youtube", folder),
                video_id="benchmark00",
                target=f"youtube-{seconds}-{limit}.mp4",
                limit=limit * MIB,
                proxy=site.proxy,
                certificate=site.certificate,
            )


async def _async_measure(
    label: str, worker: str, folder: Path, **order: Any
) -> tuple[float, float]:
    """Return the seconds, and the peak of all children's resident memory in MB."""
    me, peak, start = psutil.Process(), 0, time.monotonic()
    before = me.cpu_times()
    work = asyncio.create_task(async_run_worker(worker, folder, "ffmpeg", order))
    while not work.done():
        await asyncio.wait([work], timeout=0.05)
        with suppress(psutil.Error):
            children = me.children(recursive=True)
            peak = max(peak, sum(child.memory_info().rss for child in children))
    work.result()
    seconds, after = time.monotonic() - start, me.cpu_times()
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    size = (folder / order["target"]).stat().st_size / MIB
    print(f"{label:34}{seconds:8.1f}{cpu:8.1f}{peak / 1e6:9.0f}{size:9.1f}", flush=True)
    return seconds, peak / 1e6
