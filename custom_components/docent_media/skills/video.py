"""Make a clip from a description, through a provider's polled video API."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import override

from custom_components.docent.ask import AskError, Failure
from custom_components.docent.contracts.video import VIDEO_MAKER
from custom_components.docent_chat.capabilities import VIDEO
from custom_components.docent_chat.commands.command import Command
from custom_components.docent_chat.message import Kind
from custom_components.docent_chat.phrase import Phrase

from ..const import CONF_VIDEO_AGENT, MINUTE
from ..jobs.skill import DESCRIPTION, Skill
from ..jobs.work import Work
from ..problems import JobError, Problem

FIRST_PAUSE = 1.0
LONGEST_PAUSE = 10.0

_FINAL = (Failure.REFUSED, Failure.EMPTY)


class Video(Skill):
    """The order's id is stored, so a restart only goes back to asking for it."""

    capability = VIDEO
    prefix = topic = Phrase("영상", "video")
    other_prefixes = ("영상 생성", "make video")
    timeout = 45 * MINUTE
    sends = Kind.VIDEO
    started = Phrase(
        "영상을 만들고 있어요. 몇 분 걸려요.",
        "I am making your video. It takes some minutes.",
    )

    @override
    def commands(self) -> Iterable[Command]:
        yield self.command(
            "make",
            Phrase("영상", "make video"),
            Phrase("짧은 영상 만들기", "make a short clip"),
            self.async_order_described,
            aliases=["영상 생성", "generate video"],
            arguments=[DESCRIPTION],
            example=Phrase("바다 위로 뜨는 해", "the sun rising over the sea"),
        )

    @override
    def is_set_up(self) -> bool:
        maker = VIDEO_MAKER.async_get(self.bot.hass)
        agent_id = self.workshop.settings.get(CONF_VIDEO_AGENT, "")
        return maker is not None and maker.can_make(agent_id)

    @override
    async def async_work(self, work: Work) -> str:
        agent_id, order_id = await work.async_spend(
            "order", partial(self._async_place, work.job.data[DESCRIPTION.name])
        )
        await work.async_step(
            "collected", partial(self._async_collect, work, agent_id, order_id)
        )
        await work.async_run(
            "mp4", source="clip", target="video.mp4", limit=self.upload_limit, keep=True
        )
        return "video.mp4"

    async def _async_place(self, description: str) -> list[str]:
        if (maker := VIDEO_MAKER.async_get(self.bot.hass)) is None:
            raise JobError(Problem.NOT_SET_UP)
        agent_id = self.workshop.settings.get(CONF_VIDEO_AGENT, "")
        return [agent_id, await maker.async_start(agent_id, description)]

    async def _async_collect(self, work: Work, agent_id: str, order_id: str) -> None:
        pause, clip = FIRST_PAUSE, None
        while clip is None:
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)
            try:
                if maker := VIDEO_MAKER.async_get(self.bot.hass):
                    clip = await maker.async_collect(agent_id, order_id)
            except AskError as err:
                # The clip is paid for, so an outage is waited out.
                if err.failure in _FINAL:
                    raise
        await work.async_on_disk(partial((work.folder / "clip").write_bytes, clip))
