"""Tell the agent the time, and where to look for anything else about the present."""

from typing import override

from homeassistant.util import dt as dt_util

from .feature import Feature
from .request import Prompt

_PRESENT = """\
Take the date and time from "now" in the context. For anything else that changes, such \
as weather, news or prices, search the web if you can, and otherwise say that you \
cannot check."""


class Clock(Feature):
    """The time goes with the message, so that the system prompt stays cached."""

    @override
    async def async_prepare(self, prompt: Prompt) -> None:
        prompt.instructions.append(_PRESENT)
        now = dt_util.now()
        prompt.context["now"] = f"{now:%A %Y-%m-%d %H:%M} {now.tzinfo}"
