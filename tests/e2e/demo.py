"""The demo as its users meet it: a command, a few addresses and a browser."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
import json
from pathlib import Path
import re

import aiohttp

from docent_toolkit import SUITE
from docent_toolkit.demo.home import Home
from tests.waiting import eventually


@dataclass
class Demo:
    state: Path
    """Home Assistant's configuration folder."""
    ready_file: Path
    output: Path
    home: Home

    @property
    def ready(self):
        return json.loads(self.ready_file.read_text())

    def printed(self, label):
        """Return what the demo printed after a label."""
        return re.search(rf"(?m)^  {label}  +(.+)$", self.output.read_text())[1]

    async def stage(self, method, path, body=None):
        url = self.ready["stage"] + path
        async with self.home.http.request(method, url, json=body) as response:
            assert response.ok, await response.text()
            return await response.json()

    async def log_in(self, page, path="/docent-console"):
        username, password = self.printed("Login").split(" / ")
        await page.goto(self.home.url + path)
        await page.locator("input[name=username]").fill(username)
        await page.locator("input[name=password]").fill(password)
        await page.keyboard.press("Enter")

    def complaints(self):
        """Return the log's errors, blocking calls and deprecations."""
        log = (self.state / "rehearsal" / "core.log").read_text()
        pattern = r" ERROR |Traceback|blocking call|[Dd]eprecat|Detected that"
        lines = (log + self.output.read_text()).splitlines()
        return [line for line in lines if re.search(pattern, line)]


@asynccontextmanager
async def run_demo(folder, *arguments):
    """Run `scripts/demo`. A second run in the same folder reuses its state."""
    state, ready, output = folder / "state", folder / "ready.json", folder / "output"
    ready.unlink(missing_ok=True)
    with output.open("w") as log:
        process = await asyncio.create_subprocess_exec(
            *(SUITE / "scripts" / "demo", "--state", state, "--ready", ready),
            *arguments,
            stdout=log,
            stderr=log,
        )
    try:
        await eventually(lambda: ready.exists() or process.returncode is not None, 240)
        assert ready.exists(), output.read_text()
        found = json.loads(ready.read_text())
        async with aiohttp.ClientSession() as http:
            yield Demo(state, ready, output, Home(http, found["ha"], found["token"]))
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
    assert process.returncode == 0, output.read_text()
