"""Stop the robots. Chat can never move or reset one."""

from custom_components.docent.contracts.fleet import FLEET

from ..phrase import Phrase
from .command import Access, Command, Invocation
from .wording import OPERATION

_STOPPED = Phrase(
    "모든 로봇에 비상 정지를 걸었어요. 해제는 Home Assistant에서만 할 수 있어요.",
    "The emergency stop is on for every robot. Only Home Assistant can reset it.",
)
_NO_ROBOTS = Phrase("연결된 로봇이 없어요.", "No robots are set up.")


async def _stop(call: Invocation) -> str:
    if fleet := FLEET.async_get(call.bot.hass):
        fleet.estop("chat")
    return call.say(_STOPPED if fleet and fleet.robots() else _NO_ROBOTS)


COMMANDS = (
    Command(
        key="stop_robots",
        name=Phrase("로봇 정지", "stop robots"),
        aliases=[
            "stop the robots",
            "stop all robots",
            "stop robot",
            "로봇 멈춰",
            "비상 정지",
        ],
        summary=Phrase("모든 로봇 비상 정지", "emergency stop for every robot"),
        topic=OPERATION,
        access=Access.CONTROL,
        run=_stop,
    ),
)
