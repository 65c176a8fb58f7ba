"""Chat and the floor together: live answers, the venue's status, and diaries."""

import pytest
import shapely

from custom_components.docent.contracts.diaries import DIARIES
from custom_components.docent.contracts.people import Crowd, Person
from custom_components.docent_chat.floor.diary import MISSES_A_MINUTE, TRIES_EACH
from tests.docent_venue.fixtures import fleet, people

from .fixtures import ADMIN, CONTROL, ROOM, SECOND_ROOM, UNLISTED, USER, until

__all__ = ["fleet", "people"]

CODE = "7KQ2M-X94TB"


class Shelf:
    def __init__(self):
        self.pages, self.asked = {CODE: "We had tea."}, 0

    def redeem(self, code):
        self.asked += 1
        bare = code.upper().replace(" ", "").replace("-", "")
        return self.pages.pop(f"{bare[:5]}-{bare[5:]}", None)


@pytest.fixture
def shelf(hass):
    DIARIES.async_provide(hass, provided := Shelf())
    return provided


@pytest.fixture
def floor(fleet, people):
    """One visitor in the cafe, with the far half of the venue out of view."""
    visitor = Person("p1", 4.321, 4, 0.5, zone_id="cafe", session_id="SESSION")
    people.crowd = lambda: Crowd(0, (visitor,), shapely.box(0, 0, 20, 8))
    fleet.set("spot-01", zone_id="park", battery=80.2, session_id="SESSION")
    fleet.set("robot-02", online=False, zone_id="home")


async def replies(chat, *texts, room=UNLISTED, user=USER):
    """Say things, and return all that the bot has sent to that room."""
    for text in texts:
        await chat.say(text, room, user)
    return [sent.text for sent in chat.platform.sent if sent.room == room]


async def test_a_room_that_allows_it_hears_of_the_floor(chat, model, floor):
    await chat.allow(ROOM, "floor")
    (answer,) = await chat.say("docent how busy is the cafe?")
    assert "Cafe 1, Park 0, Vehicle ?, Home ?" in answer
    assert "Spot (Park), Helper (?)" in answer
    assert list(model.prompts[0].tools) == ["venue_now"]
    sent = str(model.requests)
    assert not any(detail in sent for detail in ("SESSION", "4.32", "p1"))

    await chat.say("docent how busy is the cafe?", SECOND_ROOM)
    assert not model.prompts[-1].tools


async def test_status_is_for_admins_in_the_control_room(hass, chat, floor):
    hass.states.async_set("sensor.a", "5", {"friendly_name": "Spot"})
    alert = {"kind": "low_battery", "raised": "sensor.a"}
    await hass.services.async_call("docent", "set_alerts", alert, blocking=True)
    assert (await chat.command("docent venue status")).splitlines() == [
        "Open",
        "Cafe 1 · Park 0 · Vehicle not in view · Home not in view",
        "Spot: idle, Park, 80%",
        "Helper: offline",
        "[P2] Spot is low on battery",
    ]
    assert "[P2] Spot 배터리 부족" in await chat.command("헤이봇 전시장 상태")
    for room, user in ((CONTROL, USER), (ROOM, ADMIN)):
        assert "Cafe" not in "".join(await chat.say("docent venue status", room, user))


@pytest.mark.parametrize("typed", [CODE, f" {CODE.lower()} ", "헤이봇 7kq2m x94tb"])
async def test_an_unknown_chat_gets_its_diary_once(chat, model, shelf, typed):
    said = await replies(chat, "docent hello", "happy-hours", typed, typed)
    assert (said, list(model.requests)) == (["We had tea."], [])


async def test_a_wrong_code_is_answered_only_if_meant_for_the_bot(chat, shelf):
    (said,) = await replies(chat, "AAAA1-BBBB2", "docent AAAA1-BBBB2")
    assert "unknown" in said
    (said,) = await chat.say("docent hello world")
    assert "Scripted" in said


async def test_no_diaries_unless_the_venue_offers_them(chat):
    assert await replies(chat, CODE, f"docent {CODE}") == []


async def test_guessing_is_limited(chat, shelf):
    guesses = ["AAAAA-AAAAA"] * TRIES_EACH
    assert await replies(chat, *guesses, CODE) == []
    for user in range(100, 110):
        for guess in guesses:
            last = await chat.platform.say(UNLISTED, str(user), guess)
    await until(lambda: chat.bot.reception.has_seen(UNLISTED, last))
    assert shelf.asked == MISSES_A_MINUTE
