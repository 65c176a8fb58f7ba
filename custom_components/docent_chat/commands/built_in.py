"""The commands that every bot has."""

from collections.abc import Iterable
from typing import override

from ..bot import Bot
from ..feature import Feature
from . import ambient, engine, forget, guide, robots, self_test, status
from .command import Command
from .rooms import RoomCommands


class BuiltInCommands(Feature):
    """Gathers the topics, in the order of the help."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._rooms = RoomCommands()

    @override
    def commands(self) -> Iterable[Command]:
        return (
            *guide.COMMANDS,
            *forget.COMMANDS,
            *ambient.COMMANDS,
            *engine.commands(self.bot),
            *status.COMMANDS,
            *self_test.COMMANDS,
            *robots.COMMANDS,
            *self._rooms.commands(),
        )
