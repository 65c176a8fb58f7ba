"""The tablet's page in a real browser, on a venue in this process."""

from playwright.async_api import expect
import pytest

from tests.docent_agents.fixtures import agent_id, model  # noqa: F401
from tests.docent_venue.fixtures import fleet, hall, message, options, people, reply  # noqa: F401
from tests.waiting import eventually

from .tablet import IPAD, TabletPage
from .wifi import ADDRESS, run_wifi

# ruff: noqa: F811

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
FAULTY_CONTROLS = """() => [...document.querySelectorAll("button, input")]
  .filter((control) => control.checkVisibility())
  .filter((control) => {
    const { width, height, right, bottom } = control.getBoundingClientRect();
    const name = control.ariaLabel || (control.labels[0] ?? control).innerText.trim();
    const cut = right > innerWidth || bottom > innerHeight;
    return !name || Math.min(width, height) < 48 || cut;
  })
  .map((control) => control.outerHTML)"""


@pytest.fixture
async def wifi(hall):
    async with run_wifi(hall.url) as running:
        yield running


@pytest.fixture
async def tablet(hall, people, fleet, browser, wifi):
    """Return a page that was enrolled by typing its code."""
    context = await browser.new_context(
        viewport=IPAD, proxy={"server": wifi.proxy}, reduced_motion="reduce"
    )
    page, errors = await context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.message))
    await page.clock.install()
    await page.goto(f"{ADDRESS}/docent_venue/tablet")
    invitation = await hall.action("enrol_tablet", True, tablet_id="tablet-01")
    await page.get_by_label("Code").fill(invitation["code"].lower())
    await page.keyboard.press("Enter")
    await page.get_by_text("Before we begin").wait_for()
    yield TabletPage(page)
    await context.close()
    assert errors == []


async def test_every_screen_has_large_named_controls_and_a_stop(
    hall, fleet, model, tablet
):
    page = tablet.page
    model.script([reply(message(MARKUP), options(MARKUP, "B", "C", "D"))])

    async def check():
        assert await page.evaluate(FAULTY_CONTROLS) == []
        stops = len(fleet.stops)
        await tablet.press("Stop the robot")
        await eventually(lambda: len(fleet.stops) == stops + 1)
        for name in ("Call staff", "End and erase"):
            await expect(page.get_by_role("button", name=name)).to_be_visible()

    await check()
    await tablet.press("Continue without tracking")
    await check()
    await tablet.press("Start the visit")
    await tablet.press("Next: Morning at home")
    await tablet.scene("Morning at home")
    await check()
    assert await tablet.answers.inner_text() == MARKUP
    assert await page.locator("main b").count() == 0
    await tablet.press("End and erase")
    await check()
    await tablet.press("End and see my diary")
    await page.locator(".qr").wait_for()
    await check()
    await hall.hass.services.async_call("docent", "close_day", blocking=True)
    await tablet.press("Done")
    await page.get_by_text("Closed for today").wait_for()
    await check()


async def test_the_language_changes_mid_visit_and_not_for_the_next_visitor(
    hall, tablet
):
    await hall.rules_only()
    await tablet.start(tracking=False)
    await tablet.press("Next: Morning at home")
    await tablet.scene("Morning at home")
    await tablet.press("한국어")
    await tablet.scene("집에서 맞는 아침")
    await tablet.page.reload()
    assert "니트는" in await tablet.tap("얇은 니트")
    await tablet.page.get_by_role("textbox").fill("half a sentence")
    await hall.action("end_session", tablet_id="tablet-01", erase=True)
    await tablet.start(tracking=False)
    await expect(tablet.page.get_by_role("textbox")).to_be_empty()

    await hall.action("revoke_tablet", tablet_id="tablet-01")
    await tablet.page.get_by_text("Set up this tablet").wait_for()


async def test_consent_that_was_walked_away_from_lapses(tablet):
    await tablet.press("Agree and follow me")
    await tablet.page.clock.fast_forward(91_000)
    await tablet.page.get_by_text("Before we begin").wait_for()


async def test_offline_a_stop_warns_old_taps_lapse_and_erasing_waits(
    hall, fleet, tablet, wifi
):
    page = tablet.page
    await hall.rules_only()
    await tablet.start(tracking=False)
    await tablet.press("Next: Morning at home")
    await tablet.scene("Morning at home")
    wifi.up = False
    await tablet.options.first.click()
    await tablet.press("Stop the robot")
    await page.get_by_text("No connection. Step away").wait_for()
    await page.clock.fast_forward(61_000)
    await expect(tablet.options).to_have_count(3)

    await tablet.press("End and erase")
    await tablet.press("Erase everything")
    await page.get_by_text("Erasing your visit").wait_for()
    assert "Morning at home" not in await page.content()
    await page.clock.fast_forward(600_000)
    wifi.up = True
    await page.get_by_text("Before we begin").wait_for()
    assert [intent["intent"] for intent in hall.topic("tablet/tablet-01/intent")] == [
        "zone"
    ]
    assert not fleet.stops
