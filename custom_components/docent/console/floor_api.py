"""A read-only LLM API about the floor. It shows head counts, and nothing of anyone."""

from collections import Counter
from typing import Any, override

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import llm

from ..const import DOMAIN
from ..contracts.fleet import FLEET, RobotView
from ..contracts.people import PEOPLE, Presence
from .day import async_is_open
from .floor import async_get_plan, unseen

API_ID = f"{DOMAIN}_floor"
PROMPT = (
    "For how busy the venue is, or where a robot is and what it does, call venue_now "
    "and do not guess. A zone whose `people` is null cannot be seen just now."
)


def _robot_state(robot: RobotView) -> str:
    if not robot.online:
        return "offline"
    if robot.latched:
        return "stopped"
    if not robot.ready:
        return "unavailable"
    return "working" if robot.action else "idle"


@callback
def async_venue_now(hass: HomeAssistant) -> dict[str, Any]:
    """Return what anyone standing in the venue could see for themselves."""
    plan, people = async_get_plan(hass), PEOPLE.async_get(hass)
    zones, fleet = plan.floor.zones if plan else {}, FLEET.async_get(hass)
    counts: dict[str, int] = {}
    if people:
        crowd = people.crowd()
        heads = Counter(p.zone_id for p in crowd.people if p.presence != Presence.LOST)
        counts = {
            key: heads[key]
            for key, zone in zones.items()
            # A corner that no camera was ever meant to see leaves the count good.
            if unseen(zone.shape, crowd.in_view).area < zone.shape.area / 10
        }
    names = {key: zone.name for key, zone in zones.items()}
    return {
        "open": async_is_open(hass),
        "zones": [{"name": n, "people": counts.get(key)} for key, n in names.items()],
        "robots": [
            {
                "name": robot.name,
                "zone": names.get(robot.zone_id or "") if robot.online else None,
                "state": _robot_state(robot),
                "battery_percent": None
                if robot.battery is None or not robot.online
                else round(robot.battery),
            }
            for robot in (fleet.robots() if fleet else ())
        ],
    }


class VenueNow(llm.Tool):
    """The API's only tool."""

    name = "venue_now"
    description = "Return each zone's head count and each robot's zone and state, now."
    annotations = llm.ToolAnnotations(
        read_only=True, destructive=False, idempotent=True, open_world=False
    )
    integration = DOMAIN

    @override
    async def async_call(
        self,
        hass: HomeAssistant,
        tool_input: llm.ToolInput,
        llm_context: llm.LLMContext,
    ) -> llm.ToolResult:
        return llm.ToolResult(async_venue_now(hass))


class FloorAPI(llm.API):
    """Any conversation agent may be given it."""

    def __init__(self, hass: HomeAssistant) -> None:
        super().__init__(hass=hass, id=API_ID, name="Docent floor (read-only)")

    @override
    async def async_get_api_instance(
        self, llm_context: llm.LLMContext
    ) -> llm.APIInstance:
        """Return the tool."""
        return llm.APIInstance(self, PROMPT, llm_context, [VenueNow()])
