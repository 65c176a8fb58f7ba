"""One decision, from its cause to whoever carries it out."""

import asyncio
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
import time
from typing import Any

from homeassistant.util.json import JsonObjectType
from homeassistant.util.ulid import ulid_now

from .. import metrics
from ..playbooks.journey import Beat, Playbook
from ..visit import Card, Visit
from ..words import Words
from .casting import Place
from .performer import Performer
from .refusal import RefusalError
from .tools import CONTEXT_UPDATE, ROBOT_COMMAND, SHOW_MESSAGE, SHOW_OPTIONS

NO_ANSWER = Beat(
    say=Words(
        "I can't answer that just now. Let's carry on together.",
        "지금은 그 이야기에 답하기 어려워요. 계속 함께 둘러봐요.",
    )
)


class Cause(StrEnum):
    """Why a decision is needed."""

    ENTRY = "entry"
    OPTION = "option"
    TEXT = "text"
    CONTEXT = "context"
    INCIDENT = "incident"


OPENINGS = (Cause.ENTRY, Cause.INCIDENT)


@dataclass(eq=False)
class Decision:
    """Binds a model's calls, or the default scene, to one card of one visit.

    While the visitor is not in the card's zone, yet or any more, calls are held.
    """

    performer: Performer
    visit: Visit
    card: Card
    scene: Playbook
    cause: Cause
    said: str | None = field(default=None, repr=False)
    """The label that was tapped, or the text that was typed."""
    option_id: str | None = None
    premise: Hashable = None
    """What a decision that is asked ahead takes for granted."""
    id: str = field(default_factory=ulid_now)

    task: asyncio.Task[None] | None = None
    asked: bool = False
    dropped: bool = False
    held_until: float | None = None
    arrived: asyncio.Event = field(default_factory=asyncio.Event)
    played: asyncio.Event = field(default_factory=asyncio.Event)
    refused: list[str] = field(default_factory=list)
    """The tools whose calls were answered with a refusal."""
    _due: float = field(default_factory=time.monotonic)
    _held: list[tuple[str, Mapping[str, Any]]] = field(default_factory=list, repr=False)
    _ran: list[tuple[str, Mapping[str, Any]]] = field(default_factory=list, repr=False)

    @property
    def place(self) -> Place:
        """Return what only one decision at a time may be about."""
        return Place(self.visit.id, self.card.zone)

    @property
    def useful(self) -> bool:
        """Return whether the visitor got anything from the model."""
        return any(tool != CONTEXT_UPDATE for tool, _ in self._ran)

    def hold(self, seconds: float) -> None:
        """Keep calls back, for at most this long."""
        self.held_until = time.monotonic() + seconds
        self.arrived.clear()

    def commit(self) -> None:
        """Carry out the calls that were held, and later ones as they come."""
        self.held_until, self._due = None, time.monotonic()
        self.arrived.set()
        held, self._held = self._held, []
        for tool, arguments in held:
            with suppress(RefusalError):
                self._run(tool, arguments)

    def drop(self) -> None:
        """Make sure that nothing more comes of it."""
        self.dropped = True
        if self.task:
            self.task.cancel()

    def call(self, tool: str, arguments: Mapping[str, Any]) -> JsonObjectType:
        """Take one of the model's calls."""
        try:
            if self.dropped:
                raise RefusalError("visitor_left")
            if self.arrived.is_set():
                return self._run(tool, arguments)
        except RefusalError:
            self.refused.append(tool)
            raise
        self._held.append((tool, arguments))
        return {"status": "accepted"}

    def round_off(self) -> None:
        """Offer the playbook's options if the model opened a scene without any."""
        if self.cause in OPENINGS and not self.card.options:
            self.performer.async_offer_defaults(self.visit, self.card, self.scene)

    def play(self) -> bool:
        """Do the parts of the default scene that the model did not, once."""
        if self.dropped or self.played.is_set() or not self.visit.shows(self.card):
            return False
        self.played.set()
        beat, ran = self._beat(), {tool for tool, _ in self._ran}
        if beat.say and SHOW_MESSAGE not in ran:
            self.performer.async_show_message(
                self.visit, self.card, beat.say, beat.picture
            )
        settled = self.cause is Cause.CONTEXT and self.card.options
        if SHOW_OPTIONS not in ran and not settled:
            self.performer.async_offer_defaults(self.visit, self.card, self.scene)
            self._offered()
        if ROBOT_COMMAND not in ran:
            self.performer.async_play_steps(self.visit, self.card.zone, beat.robot)
        return True

    def _beat(self) -> Beat:
        if self.cause in OPENINGS:
            return self.scene.default
        if self.cause is Cause.CONTEXT:
            return Beat()
        return self.scene.options.get(self.option_id or "", NO_ANSWER)

    def _run(self, tool: str, arguments: Mapping[str, Any]) -> JsonObjectType:
        # A model that is told of one refusal often sends its whole reply again.
        if (tool, arguments) in self._ran:
            return {"status": "already_done"}
        with self.performer.tally.counting(tool):
            result = self.performer.async_call(self.visit, self.card, tool, arguments)
        self._ran.append((tool, arguments))
        if tool == SHOW_OPTIONS:
            self._offered()
        return result

    def _offered(self) -> None:
        metrics.OPTIONS_DELAY.labels(self.cause).observe(time.monotonic() - self._due)
