"""What a skill uses while it works on a job."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from custom_components.docent_chat.bot import Bot
from custom_components.docent_chat.download import DownloadError, async_download
from custom_components.docent_chat.message import Attachment

from ..files import async_on_disk
from ..problems import JobError, Problem
from ..workshop import Workshop
from .job import Job
from .ledger import Ledger


@dataclass(frozen=True, slots=True)
class Work:
    """One start of a job. After a restart, the skill's work runs from the top again."""

    bot: Bot
    workshop: Workshop
    ledger: Ledger
    job: Job
    folder: Path
    """Private, and deleted when the job ends."""

    async def async_step[T](self, name: str, step: Callable[[], Awaitable[T]]) -> T:
        """Return a step's JSON result, which a later start finds without running it."""
        if name not in self.job.data:
            self.job.data[name] = await step()
            self.job.spending = False
            await self.ledger.async_save(self.job)
        result: T = self.job.data[name]
        return result

    async def async_spend[T](self, name: str, step: Callable[[], Awaitable[T]]) -> T:
        """Run a step that costs money. One that a restart cut short fails the job."""
        if name not in self.job.data:
            if self.job.spending:
                raise JobError(Problem.RESTARTED)
            self.job.spending = True
            await self.ledger.async_save(self.job)
        return await self.async_step(name, step)

    async def async_run(self, worker: str, /, **order: object) -> Any:
        """Return the result of a module of `workers`, run in the job's folder."""
        return await self.workshop.async_run(worker, self.folder, order)

    async def async_on_disk[T](self, work: Callable[[], T]) -> T:
        """Run blocking file work."""
        return await async_on_disk(self.bot.hass, work)

    async def async_download(self, source: Attachment, name: str, limit: int) -> int:
        """Save an attachment in the job's folder, and return its size."""
        if (source.size or 0) > limit:
            raise JobError(Problem.TOO_LARGE)
        path, size = self.folder / name, 0

        def append(chunk: bytes) -> int:
            with path.open("ab") as file:
                return file.write(chunk)

        await self.async_on_disk(partial(path.write_bytes, b""))
        try:
            async with aclosing(async_download(self.bot, source, limit)) as chunks:
                async for chunk in chunks:
                    size += await self.async_on_disk(partial(append, chunk))
        except DownloadError as err:
            raise JobError(Problem(err.reason)) from None
        return size

    def screen(self, text: str) -> str:
        """Return a model's text as a room may see it."""
        if (safe := self.bot.answering.screen(text)) is None:
            raise JobError(Problem.FILTERED)
        return safe
