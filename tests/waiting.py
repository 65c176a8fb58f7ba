"""Wait for something that another process or thread brings about."""

import asyncio
import inspect
import time


async def eventually(probe, timeout=30, pause=0.05):
    """Return the probe's first truthy result. The probe may be async."""
    deadline = time.monotonic() + timeout
    while True:
        result = probe()
        if inspect.isawaitable(result):
            result = await result
        if result:
            return result
        assert time.monotonic() < deadline, f"still {result!r} after {timeout} s"
        await asyncio.sleep(pause)
