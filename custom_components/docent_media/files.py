"""File work that never outlasts the job that began it."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
import shutil

from homeassistant.core import HomeAssistant


async def async_finish[T](work: asyncio.Future[T]) -> T:
    """Return a result. If we are cancelled, the work still ends first."""
    try:
        return await asyncio.shield(work)
    except asyncio.CancelledError:
        await asyncio.gather(work, return_exceptions=True)
        raise


async def async_on_disk[T](hass: HomeAssistant, work: Callable[[], T]) -> T:
    """Run blocking work, which then cannot write after its folder was removed."""
    return await async_finish(hass.loop.run_in_executor(None, work))


async def async_remove(hass: HomeAssistant, folder: Path) -> None:
    """Delete a folder, if it exists."""
    await async_on_disk(hass, partial(shutil.rmtree, folder, ignore_errors=True))


def remove_others(parent: Path, kept: set[str]) -> None:
    """Delete the folders inside one, except those named."""
    for folder in parent.glob("*/"):
        if folder.name not in kept:
            shutil.rmtree(folder, ignore_errors=True)
