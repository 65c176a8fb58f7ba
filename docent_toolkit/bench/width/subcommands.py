"""The `docent` command, from the start of its process to the end."""

import asyncio
from functools import partial
import json
from pathlib import Path
import random
import shutil
import sys
from tempfile import TemporaryDirectory

from custom_components.docent_vision.calibration import load_site

from ... import SUITE
from ...cli import CommandError
from ...rehearsal.frigate.cameras import Cameras
from ...rehearsal.frigate.objects import FPS
from ...rehearsal.world import World
from ..growth.site import Size
from .stopwatch import Stopwatch

RECORDED_SECONDS = 60
START = 1_790_000_000.0
QUERIES = 100


async def async_time(size: Size, watch: Stopwatch) -> None:
    """Time each on files of this size."""
    with TemporaryDirectory(prefix="docent-bench-") as scratch:
        config = Path(scratch)
        shutil.copytree(SUITE / "config", config, dirs_exist_ok=True)
        size.furnish(config)
        site, events, lore = (
            config / name for name in ("docent", "events", "lore.jsonl")
        )
        _record(size, site, events)
        queries = _write_lore(lore, watch.pick(100, 5000))
        _write_rooms(config, size.rooms)
        (config / "frigate").mkdir()
        markers = str(watch.pick(12, 50))
        for words in (
            ("--help",),
            ("check", site),
            ("frigate", config / "frigate", "--site", site),
            ("calibrate", "sheets", config / "markers.pdf", "--count", markers),
            ("track", "--site", site, "--events", events),
            ("search", "--lore", lore),
            ("import", "heybot", config, "--dry-run"),
            ("install", config),
            ("archive", config / "docent.zip"),
        ):
            use = partial(_async_run, queries, *words)
            await watch.async_time(f"docent {words[0]}", use, 1)


async def _async_run(typed: str, *words: str | Path) -> None:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "docent_toolkit", *words),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
        cwd=SUITE,
    )
    _, complaint = await process.communicate(typed.encode())
    if process.returncode:
        raise CommandError(f"docent {words[0]} failed: {complaint.decode()}")


def _record(size: Size, site: Path, file: Path) -> None:
    """Write what Frigate would say of a minute in which everyone crosses the floor."""
    now, cameras = START, Cameras(load_site(site), noise=0.02)
    world = World(cameras.site.floor, lambda: now)
    for start, goal in zip(size.places(), size.places(seed=1), strict=True):
        world.move(str(start), *start)
        world.move(str(start), *goal, speed=0.8)
    with file.open("w") as lines:
        for frame in range(RECORDED_SECONDS * FPS):
            now = START + frame / FPS
            for topic, payload in cameras.frame(now, world.people()):
                line = {"t": now, "topic": topic, "payload": payload}
                print(json.dumps(line), file=lines)


def _write_rooms(folder: Path, count: int) -> None:
    """Write HeyBot's list of rooms."""
    rooms = [
        {
            "chatId": 1000 + n,
            "reference": f"R{n:02}",
            "label": f"Room {n}",
            "textEnabled": True,
        }
        for n in range(1, count + 1)
    ]
    document = json.dumps({"version": 5, "rooms": rooms})
    (folder / "iris-room-capabilities.json").write_text(document)


def _write_lore(file: Path, entries: int) -> str:
    """Write entries of made-up Korean words, and return queries for them."""
    chance = random.Random(0)
    syllables = [chr(code) for code in range(0xAC00, 0xD7A4, 28)]
    words = ["".join(chance.choices(syllables, k=3)) for _ in range(5000)]
    with file.open("w", encoding="utf-8") as lines:
        for number in range(entries):
            text = " ".join(chance.choices(words, k=40))
            print(json.dumps({"id": str(number), "text": text}), file=lines)
    return "\n".join(" ".join(chance.choices(words, k=5)) for _ in range(QUERIES))
