"""The OpenAI-compatible agent against llama.cpp's own server and a real model."""

import asyncio
import shutil
import socket
import subprocess
import sys

import aiohttp
import probatio
import pytest

from custom_components.docent.ask import Exchange, Failure, Picture
from docent_toolkit import SUITE
from docent_toolkit.rehearsal.model.studio import picture
from homeassistant.components import ai_task
from tests.waiting import eventually

from .asking import account, ask, failure, walk_tool
from .fixtures import KEY
from .test_flows import add_account

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(1200)]

FETCH = (
    "import pathlib, sys; from tests.docent_agents.smollm import fetch_model;"
    "print(fetch_model(pathlib.Path(sys.argv[1])), end='')"
)


@pytest.fixture
async def llama(loopback, pytestconfig, tmp_path):
    """Run `llama-server`, and return its base URL."""
    program = shutil.which("llama-server")
    assert program, "put conda-forge's llama.cpp on PATH"
    # In a process of its own, since tests may reach only loopback.
    fetch = [sys.executable, "-c", FETCH, pytestconfig.cache.mkdir("smollm")]
    weights = await asyncio.to_thread(subprocess.check_output, fetch, cwd=SUITE)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (log := tmp_path / "llama.log").open("w") as output:
        server = await asyncio.create_subprocess_exec(
            *(program, "-m", weights, "--alias", "smollm2", "--api-key", KEY),
            *("--host", "127.0.0.1", "--port", str(port), "--temp", "0"),
            *("--threads", "1", "--ctx-size", "2048", "--parallel", "1"),
            stdout=output,
            stderr=output,
        )

    async def healthy():
        assert server.returncode is None, log.read_text()
        try:
            async with aiohttp.request("GET", f"http://127.0.0.1:{port}/health") as got:
                return got.ok
        except aiohttp.ClientError:
            return False

    try:
        await eventually(healthy, 120, 0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        if server.returncode is None:
            server.terminate()
        await server.wait()


async def test_llama_cpp(hass, llama):
    step = await add_account(hass, "compatible", api_key="wrong", base_url=llama)
    assert step["errors"] == {"base": "invalid_auth"}
    step = await add_account(
        hass, "compatible", name="Llama", api_key=KEY, base_url=llama
    )
    await hass.config_entries.subentries.async_configure(
        step["next_flow"][1], {"max_tokens": 64}
    )
    await hass.async_block_till_done()
    agent, patient = "conversation.llama", {"timeout": 240}

    question = "What is the capital of France?"
    answer = await ask(hass, agent, question, **patient)
    assert "Paris" in answer.text
    history = [Exchange(question, answer.text)]
    answer = await ask(hass, agent, "And of Italy?", history=history, **patient)
    assert "Rome" in answer.text
    totals = account(hass).runtime_data.usage.totals
    assert totals.input_tokens > totals.cached_tokens > 0 < totals.output_tokens

    # This model is too small to choose a tool, but the server has to accept ours.
    answer = await ask(hass, agent, "Say hello.", tools=[walk_tool()], **patient)
    assert answer.text or answer.calls
    result = await ai_task.async_generate_data(
        hass,
        task_name="Capital",
        entity_id="ai_task.llama_ai_task",
        instructions=question,
        structure=probatio.Schema({probatio.Required("city"): probatio.In(["Paris"])}),
    )
    assert result.data == {"city": "Paris"}

    too_long = await failure(hass, agent, text="word " * 5000, **patient)
    assert too_long.failure is Failure.REFUSED
    blind = await failure(hass, agent, pictures=[Picture(picture(), "image/png")])
    assert blind.failure in (Failure.REFUSED, Failure.SERVER)
