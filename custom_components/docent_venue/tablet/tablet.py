"""One tablet, whether or not a visit is on it."""

import asyncio
from collections import deque
from dataclasses import dataclass, field

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_send

from ..signals import SCREEN_CHANGED, STATE_CHANGED
from ..visit import MAX_RECEIPTS


@dataclass(eq=False)
class Farewell:
    """The last screen of a visit."""

    session_id: str
    until: float
    task: asyncio.Task[None] | None = None
    text: str | None = None
    """The diary, once it is written."""
    qr: str | None = None
    code: str | None = None


@dataclass(eq=False)
class Tablet:
    """What outlasts a visit."""

    hass: HomeAssistant
    id: str
    name: str
    subentry_id: str
    vip: bool
    narrates: str | None = None
    """The tablet that a VIP tablet follows; by default, that of the oldest visit."""
    connections: int = 0
    staff_called: bool = False
    farewell: Farewell | None = None
    receipts: deque[str] = field(default_factory=lambda: deque(maxlen=MAX_RECEIPTS))

    @callback
    def async_changed(self) -> None:
        """Tell its page and its entities."""
        async_dispatcher_send(self.hass, SCREEN_CHANGED.format(self.id))
        async_dispatcher_send(self.hass, STATE_CHANGED.format(self.id))

    @callback
    def async_call_staff(self, called: bool) -> None:
        """Raise or clear the call for staff."""
        self.staff_called = called
        self.async_changed()

    @callback
    def async_clear(self) -> None:
        """Take the last visitor's diary off the screen."""
        if farewell := self.farewell:
            self.farewell = None
            if farewell.task:
                farewell.task.cancel()
            self.async_changed()
