"""Make a picture from a description."""

from collections.abc import Iterable
from functools import partial
import shutil
from typing import override

from custom_components.docent_chat.capabilities import IMAGE
from custom_components.docent_chat.commands.command import Command, Invocation
from custom_components.docent_chat.message import Kind
from custom_components.docent_chat.phrase import Phrase
from custom_components.docent_chat.text import fold

from ..const import MINUTE
from ..drawing import DRAWN, async_draw, can_draw
from ..jobs.skill import DESCRIPTION, Skill
from ..jobs.work import Work
from ..problems import JobError, Problem

_ANALYSIS = ("분석해", "분석좀", "글자추출", "글자번역")


class Image(Skill):
    """Any `ai_task` entity draws."""

    capability = IMAGE
    prefix = topic = Phrase("이미지", "image")
    other_prefixes = ("이미지 생성", "make image")
    timeout = 10 * MINUTE
    sends = Kind.IMAGE
    started = Phrase("이미지를 만들고 있어요.", "I am making your image.")

    @override
    def commands(self) -> Iterable[Command]:
        yield self.command(
            "make",
            Phrase("이미지", "make image"),
            Phrase("이미지 만들기", "make a picture"),
            self._async_order,
            aliases=["이미지 생성", "generate image"],
            arguments=[DESCRIPTION],
            example=Phrase("창가에서 자는 고양이", "a cat asleep at a window"),
        )

    @override
    def is_set_up(self) -> bool:
        return can_draw(self.workshop)

    async def _async_order(self, call: Invocation) -> None:
        words = call.arguments[DESCRIPTION.name]
        if words.split()[0] == "분석" or fold(words).startswith(_ANALYSIS):
            raise JobError(Problem.FIXED_TASKS)
        await self.async_order_described(call)

    @override
    async def async_work(self, work: Work) -> str:
        await async_draw(work, work.job.data[DESCRIPTION.name])
        kind = await work.async_run("picture", source=DRAWN, target="image.jpg")
        drawn = work.folder / DRAWN
        size = (await work.async_on_disk(drawn.stat)).st_size
        if kind not in ("PNG", "JPEG") or size > self.upload_limit:
            return "image.jpg"
        name = f"image.{kind.lower()}"
        await work.async_on_disk(partial(shutil.copyfile, drawn, work.folder / name))
        return name
