"""Three visitors finish the journey at once, in real browsers."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
import json
import math
import os
import signal

import cv2
import numpy as np
from playwright.async_api import expect
import pytest
from yarl import URL

from docent_toolkit.demo.flows import ENTRY_FLOWS
from tests.waiting import eventually

from .tablet import IPAD, TabletPage
from .wifi import ADDRESS, Wifi, run_wifi

SCRIPTED = "[Scripted model]"
AGENT = "conversation.scripted_rehearsal_model"
CUE = "automation.something_happens_at_home_during_the_walk_in_the_park"
MARKER = "zebra-7731-marker"
PATIENCE = 60_000
HOMES = {"spot-01": (18, 6), "robot-02": (18, 14)}
# A title, where the first visitor stands, and an option with a part of its answer.
JOURNEY = [
    ("Morning at home", (11.5, 10), "Stretch blazer", "Sharp for the meeting"),
    ("The drive", (3, 10), "Something mellow", "Jazz it is"),
    ("The cafe", (3, 3), "A warm latte", "A good choice"),
    ("The park", (11.5, 2), "Coach my pace", "Shoulders loose"),
    ("Home again", (11.5, 10), "Call it a day", "Good night"),
]


@dataclass
class Visitor:
    demo: object
    number: int
    tablet: TabletPage
    wifi: Wifi
    speed: float | None

    async def go(self, x, y):
        place = {"x": x, "y": y, "speed": self.speed}
        walk = await self.demo.stage("PUT", f"/people/{self.number}", place)
        await asyncio.sleep(walk["seconds"])

    async def reach(self, stop):
        title, (x, y), _, _ = JOURNEY[stop]
        await self.go(x, y + 2 * self.number)
        await self.tablet.scene(title)

    async def play(self, stop, scripted):
        await self.reach(stop)
        _, _, label, expected = JOURNEY[stop]
        answer = await self.tablet.tap(label)
        assert expected in answer
        assert (SCRIPTED in answer) == scripted


async def hand_out(demo, browser, stack, number, speed):
    """Enrol a tablet by its one-time address, over plain HTTP."""
    wifi = await stack.enter_async_context(run_wifi(demo.home.url))
    context = await browser.new_context(
        viewport=IPAD, proxy={"server": wifi.proxy}, reduced_motion="reduce"
    )
    stack.push_async_callback(context.close)
    page = await context.new_page()
    page.set_default_timeout(PATIENCE)
    invitation = await demo.home.action(
        "docent_venue.enrol_tablet", answer=True, tablet_id=f"tablet-0{number + 1}"
    )
    await page.goto(ADDRESS + str(URL(invitation["url"]).relative()))
    assert not await page.evaluate("isSecureContext")
    return Visitor(demo, number, TabletPage(page), wifi, speed)


async def tap_through_a_wifi_drop(visitor):
    page = visitor.tablet.page
    visitor.wifi.up = False
    await visitor.tablet.options.filter(has_text="Fine knit").click()
    await page.get_by_text("Reconnecting").wait_for()
    visitor.wifi.up = True
    await page.get_by_text("The knit looks tidy").wait_for()
    await expect(page.locator(".bubble.mine", has_text="Fine knit")).to_have_count(1)


async def each_robot_serves_one(demo):
    serving = {
        await demo.home.state(f"sensor.{r.replace('-', '_')}_attached_session")
        for r in HOMES
    }
    return len(serving - {"unknown"}) == 2


def all_saved_after_the_drive(demo):
    stored = json.loads((demo.state / ".storage" / "docent_venue.visits").read_text())
    cards = [card for visit in stored["data"]["visits"] for card in visit["cards"]]
    answered = [v for v in stored["data"]["visits"] if v["moments"].get("vehicle")]
    return len(answered) == 3 and not any(
        card["thinking"] for card in cards if card["zone"] == "vehicle"
    )


async def take_the_clock_out(demo):
    """Keep a slow machine from cueing an incident or giving up on the model."""
    await demo.home.action("automation.turn_off", entity_id=CUE)
    (entry,) = await demo.home.command("config_entries/get", domain="docent_venue")
    flow = {"handler": "docent_venue", "entry_id": entry["entry_id"]}
    form = await demo.home.request("POST", ENTRY_FLOWS, flow)
    answers = {"agent_id": AGENT, "answer_seconds": 30}
    done = await demo.home.request("POST", f"{ENTRY_FLOWS}/{form['flow_id']}", answers)
    assert done["reason"] == "reconfigure_successful"

    async def reloaded():
        (now,) = await demo.home.command("config_entries/get", domain="docent_venue")
        return now["state"] == "loaded"

    await eventually(reloaded, 60)
    assert await demo.home.state(CUE) == "off"


async def all_moved(demo):
    robots = await demo.stage("GET", "/robots")
    return all(
        math.dist((robots[r]["x"], robots[r]["y"]), at) > 0.5 for r, at in HOMES.items()
    )


async def restart(demo, how):
    before = demo.ready["ha_pid"]
    os.kill(before, how)
    await eventually(lambda: demo.ready["ha_pid"] != before, 180)


async def take_diary_home(tablet):
    await tablet.press("Finish and see my diary")
    diary = await tablet.page.locator("blockquote").inner_text()
    photo = np.frombuffer(await tablet.page.locator(".qr").screenshot(), np.uint8)
    grey = cv2.resize(cv2.imdecode(photo, cv2.IMREAD_GRAYSCALE), None, fx=3, fy=3)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(grey)[0] == diary
    assert "We chose one blazer" in diary
    await tablet.press("Done")
    await tablet.page.get_by_text("Before we begin").wait_for()
    stored = await tablet.page.evaluate(
        "JSON.stringify([localStorage, sessionStorage])"
    )
    assert MARKER not in stored + await tablet.page.content()


def files_with_the_marker(demo):
    contents = {}
    for path in demo.state.rglob("*"):
        # Home Assistant is running, and replaces its files as it pleases.
        with suppress(FileNotFoundError):
            if path.is_file():
                contents[path.name] = contents.get(path.name, b"") + path.read_bytes()
    assert {"home-assistant_v2.db", "core.log"} <= contents.keys()
    return [name for name, content in contents.items() if MARKER.encode() in content]


async def journey(visitors, scripted, stop_signal):
    demo, (first, second, third) = visitors[0].demo, visitors

    def together(act):
        return asyncio.gather(*map(act, visitors))

    for visitor in visitors:
        await demo.stage("PUT", f"/people/{visitor.number}", {"x": 5, "y": -2})
        await visitor.tablet.start()
        await visitor.go(12 - 2.5 * visitor.number, -2)
    await together(lambda visitor: visitor.play(0, scripted))
    await eventually(lambda: each_robot_serves_one(demo), 60)
    await asyncio.gather(
        tap_through_a_wifi_drop(first),
        second.tablet.say(f"My name is {MARKER}"),
        third.play(1, scripted),
    )
    if scripted:
        await eventually(lambda: all_moved(demo), 120)
    await asyncio.gather(first.play(1, scripted), second.play(1, scripted))

    await eventually(lambda: all_saved_after_the_drive(demo), 60)
    await restart(demo, stop_signal)
    for visitor in visitors:
        assert "Four minutes longer" in await visitor.tablet.tap("Take the river road")
    for stop in (2, 3):
        await together(lambda visitor, stop=stop: visitor.play(stop, scripted))
    await demo.home.action(
        "docent_venue.raise_incident", incident="pet", tablet_id="tablet-01"
    )
    await first.tablet.incident.get_by_role("button", name="Leave it").click()
    await first.tablet.incident.get_by_text("scene of the crime").wait_for()
    await first.tablet.incident.get_by_role("button", name="Close").click()
    await together(lambda visitor: visitor.play(4, scripted))
    asked = await demo.stage("GET", "/model")
    await together(lambda visitor: take_diary_home(visitor.tablet))
    for visitor in visitors:
        await demo.stage(
            "PUT", f"/people/{visitor.number}", {"x": 12 + 2 * visitor.number, "y": -2}
        )
    return asked


async def welcome_three_in_a_row(demo):
    """As a script does it: nobody tells the last visitor to leave the spot."""
    zones = {"01": ("cafe", 3, 3), "02": ("vehicle", 3, 12), "03": ("home", 12, 11)}
    for n in zones:
        await demo.stage("POST", "/visits", {"tablet": f"tablet-{n}", "person": n})
    people = await demo.stage("GET", "/people")
    assert len({(people[n]["x"], people[n]["y"]) for n in zones}) == 3
    for n, (zone, x, y) in zones.items():
        await demo.stage("PUT", f"/people/{n}", {"x": x, "y": y})

        async def arrived(n=n, zone=zone):
            return await demo.home.state(f"sensor.tablet_{n}_zone") == zone

        await eventually(arrived, 60)


@pytest.mark.parametrize("speed", [None, pytest.param(1.2, marks=pytest.mark.opt_in)])
async def test_the_journey_with_and_without_the_model(demo, browser, speed):
    await take_the_clock_out(demo)
    async with AsyncExitStack() as stack:
        visitors = [await hand_out(demo, browser, stack, n, speed) for n in range(3)]
        during = await journey(visitors, True, signal.SIGTERM)
        assert MARKER in json.dumps(during)
        assert files_with_the_marker(demo) == []
        await demo.stage("PUT", "/model", {"replies": [{"status": 500}]})
        await journey(visitors, False, signal.SIGKILL)
    await welcome_three_in_a_row(demo)

    later = (await demo.stage("GET", "/model"))[len(during) :]
    assert later
    assert MARKER not in json.dumps(later)
    assert files_with_the_marker(demo) == []
    assert demo.complaints() == []
