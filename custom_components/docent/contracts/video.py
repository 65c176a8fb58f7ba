"""Video generation, which Home Assistant has no platform for."""

from typing import Protocol

from . import Contract


class VideoMaker(Protocol):
    """Makes MP4 clips at a provider. Failures are `AskError`s.

    `agent_id` is either entity of an agent that has a video model. A job lives at the
    provider, so its id still works after a restart.
    """

    def can_make(self, agent_id: str) -> bool:
        """Return whether this agent makes videos right now."""

    async def async_start(self, agent_id: str, prompt: str) -> str:
        """Order a clip, which costs money, and return the job's id."""

    async def async_collect(self, agent_id: str, job_id: str) -> bytes | None:
        """Return the clip, or None while it is being made. Ask every 10 s or so."""


VIDEO_MAKER: Contract[VideoMaker] = Contract("video_maker")
