"""The console, as someone with a role uses it."""

from dataclasses import dataclass

from playwright.async_api import Page

DESK = {"width": 1500, "height": 950}
PHONE = {"width": 390, "height": 800}
PASSWORD = "only-for-this-test"
ZONE_WIDTH = 10

COUNT_TONES = """
const start = OscillatorNode.prototype.start;
window.tones = 0;
OscillatorNode.prototype.start = function (when) {
  tones += 1;
  start.call(this, when);
};
"""


async def add_user(demo, name, group):
    made = await demo.home.command("config/auth/create", name=name, group_ids=[group])
    user_id = made["user"]["id"]
    await demo.home.command(
        "config/auth_provider/homeassistant/create",
        user_id=user_id,
        username=name,
        password=PASSWORD,
    )
    return user_id


async def name_operator(demo, user_id):
    (entry,) = await demo.home.command("config_entries/get", domain="docent")
    flows = "/api/config/config_entries/options/flow"
    step = await demo.home.request("POST", flows, {"handler": entry["entry_id"]})
    await demo.home.request(
        "POST", f"{flows}/{step['flow_id']}", {"operators": [user_id]}
    )


@dataclass
class Console:
    page: Page
    errors: list

    @classmethod
    async def open(cls, demo, browser, user=None, **device):
        """Log in, by default as the demo's admin."""
        page = await browser.new_page(
            **{"viewport": DESK, "reduced_motion": "reduce", **device}
        )
        page.set_default_timeout(60_000)
        await page.add_init_script(COUNT_TONES)
        console = cls(page, [])
        page.on(
            "pageerror",
            lambda e: "/docent" in (e.stack or "") and console.errors.append(e),
        )
        login = (user, PASSWORD) if user else demo.printed("Login").split(" / ")
        await page.goto(f"{demo.home.url}/docent-console")
        await page.locator("input[name=username]").fill(login[0])
        await page.locator("input[name=password]").fill(login[1])
        await page.keyboard.press("Enter")
        await console.card("floor").locator(".zone").first.wait_for()
        return console

    def card(self, name):
        return self.page.locator(f"docent-{name}-card")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    @property
    def dialog(self):
        return self.page.locator("dialog-box")

    async def sees(self, text, within=None):
        await (within or self.page).get_by_text(text).first.wait_for()

    async def view(self, name):
        await self.page.get_by_role("tab", name=name, exact=True).click()

    async def confirm(self, name):
        await self.button(name, self.dialog).last.click()
        await self.dialog.get_by_role("button").first.wait_for(state="hidden")

    async def pixel(self, card, x, y):
        """Return where a point of the floor is on screen, going by the cafe."""
        await self.card(card).locator("svg").first.scroll_into_view_if_needed()
        return (
            await self.card(card)
            .locator(".zone")
            .first.evaluate(
                """(cafe, [x, y, wide]) => {
              const { left, top } = cafe.ownerSVGElement.getBoundingClientRect();
              const [a, b] = cafe.points;
              const scale = (b.x - a.x) / wide;
              return [left + a.x + x * scale, top + a.y - y * scale];
            }""",
                [x, y, ZONE_WIDTH],
            )
        )

    async def tap(self, x, y, card="floor"):
        await self.page.mouse.click(*await self.pixel(card, x, y))
