"""Discord on the real processes."""

import json

from tests.waiting import eventually


async def test_an_admin_teaches_the_bot_in_the_browser(demo, browser, tmp_path):
    async def tab(name):
        await page.locator("nav").get_by_role("button", name=name).click()

    async def command(name, **options):
        use = {"room": "1002", "user": "1", "command": name, "options": options}
        return await demo.stage("POST", "/discord/commands", use)

    page = await browser.new_page()
    page.set_default_timeout(60_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("dialog", lambda dialog: dialog.accept())
    await demo.log_in(page, "/docent-chat")
    await page.get_by_label("Bot", exact=True).select_option("Discord bot")

    await tab("Instructions")
    await page.get_by_label("Text").fill("Mention the tide.")
    await page.get_by_role("button", name="Save").click()
    await page.get_by_text("Saved.").wait_for()
    await tab("Lore")
    good = '{"id": "cafe", "text": "카페는 <b>6시</b>에 닫습니다."}'
    for text, outcome in ((f"{good}\n{{", "line 2"), (good, "1 canon")):
        (lore := tmp_path / "venue.jsonl").write_text(text)
        await page.get_by_label("Lore file").set_input_files(lore)
        await page.get_by_role("button", name="Upload").click()
        await page.get_by_text(outcome).wait_for()
    await page.get_by_role("button", name="Browse").click()
    await page.get_by_text("<b>6시</b>").wait_for()

    assert (await command("/memory mode", mode="normal"))["private"]
    said = {"room": "1002", "user": "2", "text": "헤이봇 카페 언제 닫아?"}
    await demo.stage("POST", "/chat/discord", said)
    (reply,) = await eventually(lambda: demo.stage("GET", "/chat/discord"))
    assert (reply["room"], "대본" in reply["text"]) == ("1002", True)
    asked = json.dumps(await demo.stage("GET", "/model"), ensure_ascii=False)
    assert ("6시" in asked, "the tide" in asked) == (True, True)

    await tab("Traces")
    await page.get_by_role("cell", name="question").wait_for()
    await tab("Memory")
    await page.get_by_role("button", name="Forget them here").click()
    await page.get_by_text("Nothing", exact=True).wait_for()
    assert (faults, demo.complaints()) == ([], [])
