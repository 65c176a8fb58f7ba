"""Film a generated illustration being drawn and coloured."""

from collections.abc import Iterable
from typing import override

from custom_components.docent_chat.capabilities import PEN_BRUSH
from custom_components.docent_chat.commands.command import Command
from custom_components.docent_chat.message import Kind
from custom_components.docent_chat.phrase import Phrase

from ..const import HOUR
from ..drawing import DRAWN, async_draw, can_draw
from ..jobs.skill import DESCRIPTION, Skill
from ..jobs.work import Work

STYLE = """\
An upright 9:16 illustration for a picture book, on plain white paper: clean, closed, \
dark pen outlines of even width, filled with flat bright colours. No shading, \
gradients, frame or lettering. Its subject: """


class PenBrush(Skill):
    """Only the illustration is paid for. `workers.pen_brush` renders the film."""

    capability = PEN_BRUSH
    prefix = topic = Phrase("펜브러쉬", "pen-brush")
    timeout = HOUR
    sends = Kind.VIDEO
    started = Phrase(
        "펜브러쉬 영상을 그리고 있어요.", "I am drawing your pen-brush video."
    )

    @override
    def commands(self) -> Iterable[Command]:
        yield self.command(
            "make",
            self.prefix,
            Phrase("펜으로 그리고 붓으로 칠하는 영상", "watch a picture being drawn"),
            self.async_order_described,
            arguments=[DESCRIPTION],
            example=Phrase("손을 흔드는 로봇", "a waving robot"),
        )

    @override
    def is_set_up(self) -> bool:
        return can_draw(self.workshop)

    @override
    async def async_work(self, work: Work) -> str:
        await async_draw(work, STYLE + work.job.data[DESCRIPTION.name])
        name = "pen-brush.mp4"
        await work.async_run(
            "pen_brush", source=DRAWN, target=name, limit=self.upload_limit
        )
        return name
