"""Run a module of `workers` in a child process."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
import os
from pathlib import Path
import signal
import sys
from typing import Any

from homeassistant.helpers.json import json_bytes
from homeassistant.util.json import json_loads_object

from .const import LOGGER
from .files import async_finish
from .problems import JobError, Problem
from .workers.ffmpeg import BINARY_VARIABLE

STOP_SECONDS = 5


async def async_run_worker(
    name: str, folder: Path, ffmpeg: str, order: Mapping[str, object]
) -> Any:
    """Return a worker's result, or raise JobError. No process outlives the call."""
    paths = filter(None, (str(Path(__file__).parent), *sys.path))
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "workers", name),
        cwd=folder,
        env=os.environ
        | {
            BINARY_VARIABLE: ffmpeg,
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHONPATH": os.pathsep.join(paths),
        },
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        # Not a session: Linux would then give it a share of its own, however nice.
        process_group=0,
    )
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(json_bytes(order) + b"\n")
        output = await process.stdout.read()
    finally:
        process.stdin.close()
        await async_finish(asyncio.create_task(_async_reap(process)))
    try:
        answer = json_loads_object(output)
    except ValueError:
        answer = {"problem": "fault", "cause": f"status {process.returncode}"}
    if "result" in answer:
        return answer["result"]
    if answer["cause"]:
        LOGGER.warning("The %s worker failed: %s", name, answer["cause"])
    raise JobError(Problem(str(answer["problem"])))


async def _async_reap(process: asyncio.subprocess.Process) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(process.wait(), STOP_SECONDS)
    if process.returncode != 0:
        # It is stuck, or it was killed and has left FFmpeg behind.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
