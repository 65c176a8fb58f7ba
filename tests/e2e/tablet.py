"""The tablet's page, as a visitor uses it in English."""

from dataclasses import dataclass

from playwright.async_api import Page

IPAD = {"width": 1180, "height": 820}


@dataclass
class TabletPage:
    page: Page

    @classmethod
    async def open(cls, demo, browser, tablet_id="tablet-01"):
        """Open an enrolled tablet, the way that the stage's links do."""
        context = await browser.new_context(viewport=IPAD, has_touch=True)
        page = await context.new_page()
        page.set_default_timeout(60_000)
        await page.goto(f"{demo.ready['stage']}/tablets/{tablet_id}/open")
        return cls(page)

    @property
    def title(self):
        """The scene's title."""
        return self.page.get_by_role("heading", level=1)

    @property
    def options(self):
        """The scene's options that can be tapped now."""
        return self.page.locator(".panel .option:enabled")

    @property
    def answers(self):
        """What the companion has said in this scene."""
        return self.page.locator(".panel .bubble:not(.mine) p")

    @property
    def incident(self):
        return self.page.get_by_role("region", name="Meanwhile")

    async def press(self, name):
        await self.page.get_by_role("button", name=name).click()

    async def start(self, tracking=True, mood="Calm"):
        """Consent and start. With tracking, a person must be on the welcome spot."""
        await self.press("Agree and" if tracking else "Continue without tracking")
        await self.page.get_by_role("radio", name=mood).check()
        await self.press("Start the visit")
        await self.page.get_by_role("textbox").wait_for()
        await self.page.locator(".hint").wait_for(state="detached")

    async def scene(self, title):
        """Wait for a scene and its options."""
        await self.title.filter(has_text=title).wait_for()
        await self.options.first.wait_for()

    async def tap(self, label=None):
        """Tap an option, by default the first, and return the answer."""
        option = self.options.filter(has_text=label).first
        await option.wait_for()
        return await self._answer_to(option.click)

    async def say(self, text):
        """Type something, and return the answer."""
        await self.page.get_by_role("textbox").fill(text)
        return await self._answer_to(lambda: self.press("Send"))

    async def _answer_to(self, act):
        mine = self.page.locator(".panel .bubble.mine")
        count = await mine.count()
        await act()
        answer = mine.nth(count).locator("xpath=following-sibling::div/p").first
        return await answer.inner_text()
