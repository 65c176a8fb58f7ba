"""FFmpeg and ffprobe, which read only local files of the formats that we name."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
import json
import os
from pathlib import Path
import subprocess
from typing import Any

from . import UnfitError

BINARY_VARIABLE = "DOCENT_FFMPEG"
SILENCE = ("-f", "lavfi", "-i", "anullsrc=r=44100:cl=stereo")

_started: list[subprocess.Popen[bytes]] = []


@dataclass(frozen=True, slots=True)
class Contents:
    """What a file says that it holds."""

    seconds: float
    estimated: bool
    """Whether the length is a guess from the bit rate."""
    video: dict[str, Any] | None
    audio: dict[str, Any] | None


def binary() -> str:
    """Return the FFmpeg that Home Assistant uses."""
    return os.environ[BINARY_VARIABLE]


def source(path: str, formats: str) -> tuple[str, ...]:
    """Return the arguments that open a file. Playlist formats could open others."""
    return ("-protocol_whitelist", "file", "-format_whitelist", formats, "-i", path)


def _start(*command: str | Path, **pipes: Any) -> subprocess.Popen[bytes]:
    pipes.setdefault("stdin", subprocess.DEVNULL)
    try:
        process = subprocess.Popen(command, **pipes)
    except FileNotFoundError as err:
        raise UnfitError("not_set_up", f"{command[0]} is not installed") from err
    _started.append(process)
    return process


def stop_all() -> None:
    """Kill and reap what was started."""
    for process in _started:
        process.kill()
        process.wait()


@contextmanager
def running(*arguments: str, **pipes: int) -> Iterator[subprocess.Popen[bytes]]:
    """Run FFmpeg. Leaving the block waits for it to end well."""
    with _start(binary(), "-v", "quiet", "-y", *arguments, **pipes) as process:
        yield process
    if process.returncode:
        raise UnfitError("damaged", f"FFmpeg ended with status {process.returncode}")


def probe(path: str, formats: str) -> Contents:
    """Return a file's contents, if its bytes are in one of the formats."""
    process = _start(
        Path(binary()).with_name("ffprobe"),
        *("-v", "warning", "-of", "json", "-show_format", "-show_streams"),
        *source(path, formats),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    output, warnings = process.communicate()
    if process.returncode:
        raise UnfitError("wrong_type" if b"not on whitelist" in warnings else "damaged")
    found = json.loads(output)
    first = {stream.get("codec_type"): stream for stream in reversed(found["streams"])}
    return Contents(
        float(found["format"].get("duration", 0)),
        b"Estimating duration" in warnings,
        first.get("video"),
        first.get("audio"),
    )
