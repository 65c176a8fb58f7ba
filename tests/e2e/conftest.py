"""The demo and a real browser."""

import os
import shutil

from playwright.async_api import async_playwright
import pytest

from .demo import run_demo


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.timeout(600))


@pytest.fixture
async def demo(loopback, tmp_path):
    """Run the demo with nobody walking or chatting."""
    async with run_demo(tmp_path, "--idle") as running:
        yield running


@pytest.fixture
async def browser(loopback):
    """Run the Chromium or Chrome on PATH, or the one that CHROMIUM names."""
    names = [
        os.environ.get("CHROMIUM", "chromium"),
        "chromium-browser",
        "google-chrome",
    ]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("no Chromium on PATH")
    async with async_playwright() as playwright:
        running = await playwright.chromium.launch(
            executable_path=program,
            # The pages must work on a closed network, so no other name resolves.
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        yield running
        await running.close()
