"""The main job, on the real processes and in a real browser."""


async def test_main_job(demo, browser):
    page = await browser.new_page()
    await demo.log_in(page)
    await page.locator("hui-sections-view").wait_for()
    assert demo.complaints() == []
