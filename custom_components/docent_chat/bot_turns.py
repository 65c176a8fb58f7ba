"""Keep two bots from answering each other for ever."""

import time
from typing import override

from .bot import Bot
from .feature import Claim, Feature
from .message import Message
from .request import Request
from .rooms import Room
from .traces import Stage

MAX_TURNS = 3
REST = 600


class BotTurns(Feature):
    """Other bots get a few answers in a row, until a person speaks or they rest."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._runs: dict[str, tuple[int, float]] = {}

    @override
    def observe(self, message: Message, room: Room) -> None:
        if not message.from_bot and not message.own:
            self._runs.pop(message.room_id, None)

    @override
    def claim(self, request: Request) -> Claim | None:
        if not request.message.from_bot:
            return None
        turns, _ = self._runs.get(room_id := request.message.room_id, (0, 0))
        if turns < MAX_TURNS:
            self._runs[room_id] = turns + 1, time.monotonic() + REST
            return None
        trace = self.bot.traces.begin(request.room.ref, "question")
        self.bot.traces.end(trace, "bot_loop", Stage.ADMISSION)
        return Claim.TAKEN

    @override
    async def async_expire(self) -> None:
        now = time.monotonic()
        self._runs = {room: run for room, run in self._runs.items() if run[1] > now}
