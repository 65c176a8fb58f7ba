"""Answer from the live floor, and tell the control room how the venue is."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, override

from custom_components.docent.console import floor_api
from custom_components.docent.console.alerts import async_alerts
from custom_components.docent.console.checks import async_problems
from custom_components.docent.console.day import describe_problem
from custom_components.docent.console.floor import async_get_plan
from custom_components.docent.console.words import async_words

from ..capabilities import FLOOR
from ..commands.command import Access, Command, Invocation
from ..commands.wording import OPERATION
from ..feature import Feature
from ..phrase import Phrase
from ..request import Prompt

if TYPE_CHECKING:
    from ..bot import Bot

MAX_LISTED = 10

_DAY = {True: Phrase("운영 중", "Open"), False: Phrase("폐장", "Closed")}
_UNSEEN = Phrase("보이지 않음", "not in view")
_STATES = {
    "offline": Phrase("연결 끊김", "offline"),
    "stopped": Phrase("비상 정지", "latched"),
    "unavailable": Phrase("사용 불가", "unavailable"),
    "working": Phrase("작업 중", "working"),
    "idle": Phrase("대기", "idle"),
}
_ALL_WELL = Phrase("점검 결과 이상이 없어요.", "Every check passes.")
_MORE = Phrase("외 {count}건", "and {count} more")


class Lookout(Feature):
    """It adds nothing to a bot whose site has no floor plan."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self.capabilities = (FLOOR,) if async_get_plan(bot.hass) else ()

    @override
    def commands(self) -> Iterable[Command]:
        if not self.capabilities:
            return
        yield Command(
            key="venue_status",
            name=Phrase("전시장 상태", "venue status"),
            aliases=("site status", "floor status", "robot status", "로봇 상태"),
            summary=Phrase("인원, 로봇, 알림 보기", "People, robots and alerts"),
            topic=OPERATION,
            run=_venue_status,
            access=Access.CONTROL,
            capability=None,
        )

    @override
    async def async_prepare(self, prompt: Prompt) -> None:
        bot, request = self.bot, prompt.request
        if bot.rooms.allows(request.room, FLOOR):
            request.permits += bot.permits(request.room, FLOOR)
            prompt.instructions.append(floor_api.PROMPT)
            if all(tool.name != floor_api.VenueNow.name for tool in prompt.tools):
                prompt.tools.append(floor_api.VenueNow())


def _floor_lines(call: Invocation, now: Mapping[str, Any]) -> Iterator[str]:
    yield call.say(_DAY[now["open"]])
    if zones := now["zones"]:
        unseen = call.say(_UNSEEN)
        yield " · ".join(
            f"{zone['name']} {unseen if zone['people'] is None else zone['people']}"
            for zone in zones
        )
    for robot in now["robots"]:
        charge = robot["battery_percent"]
        facts = (
            call.say(_STATES[robot["state"]]),
            robot["zone"],
            None if charge is None else f"{charge}%",
        )
        yield f"{robot['name']}: {', '.join(filter(None, facts))}"


async def _venue_status(call: Invocation) -> str:
    hass = call.bot.hass
    words = await async_words(hass, call.request.language)
    troubles = [
        *(f"[P{alert.priority}] {alert.title(words)}" for alert in async_alerts(hass)),
        *(describe_problem(check, words) for check in async_problems(hass)),
    ]
    if (hidden := len(troubles) - MAX_LISTED) > 0:
        troubles[MAX_LISTED:] = [call.say(_MORE, count=hidden)]
    floor = _floor_lines(call, floor_api.async_venue_now(hass))
    return "\n".join([*floor, *(troubles or [call.say(_ALL_WELL)])])
