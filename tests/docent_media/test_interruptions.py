"""Cancelling, revoking permission and restarting, at every stage of every skill."""

import asyncio
from dataclasses import dataclass
import subprocess

from aiohttp import web
import pytest

from custom_components.docent_media.problems import Problem
from docent_toolkit.rehearsal.model.studio import Studio
from tests.docent_chat.fixtures import ROOM, until
from tests.waiting import eventually

from .fixtures import job_files, processes_in
from .samples import picture, recording, video_format

RESTARTED = Problem.RESTARTED.words.en


@dataclass
class Stage:
    skill: str
    command: str
    held_by: str
    after_restart: str
    """How the one further message starts. A file has no text."""


STAGES = {
    "fetching": Stage("image_analysis", "analyze image", "host", "Image analysis"),
    "looking": Stage("image_analysis", "analyze image", "model", RESTARTED),
    "drawing": Stage("image", "make image a cat", "model", RESTARTED),
    "ordering": Stage("video", "make video a cat", "model", RESTARTED),
    "polling": Stage("video", "make video a cat", "studio", ""),
    "rendering": Stage("pen_brush", "pen-brush a cat", "ffmpeg", ""),
    "transcribing": Stage("voice", "voice summary", "recogniser", "Voice summary"),
    "summarising": Stage("voice", "voice summary", "model", RESTARTED),
    "downloading": Stage(
        "youtube", "youtube download youtu.be/abcdefghijk", "site", ""
    ),
}


@pytest.fixture
async def held(request, media, chat, model, recogniser, video_site, monkeypatch):
    """Hold a job at a stage. Return the stage, and what lets the job go on."""
    stage, gate, knocks = STAGES[request.param], asyncio.Event(), []
    serve = web.FileResponse.prepare

    async def slow_host(*arguments):
        knocks.append(1)
        await gate.wait()
        return await serve(*arguments)

    match stage.held_by:
        case "host":
            monkeypatch.setattr(web.FileResponse, "prepare", slow_host)
        case "studio":
            monkeypatch.setattr(
                Studio, "is_done", lambda *_: knocks.append(1) or gate.is_set()
            )
        case "model":
            model.script([{"hang": True}])
        case "recogniser":
            recogniser.answering.clear()
        case "site":
            video_site.serving.clear()
    await media.share("a.wav", recording())
    await media.share("a.png", picture())
    await chat.post(f"docent {stage.command}")
    probes = {
        "model": lambda: model.prompts,
        "recogniser": lambda: recogniser.heard,
        "site": lambda: video_site.downloads,
        "ffmpeg": lambda: len(processes_in(media.config)) == 2,
    }
    await eventually(probes.get(stage.held_by, lambda: knocks), 100)
    await until(lambda: not chat.bot.outbox.waiting)
    assert job_files(media.config)
    assert all(process.nice() >= 10 for process in processes_in(media.config))
    chat.platform.sent.clear()

    def release():
        model.script([])
        for event in (gate, recogniser.answering, video_site.serving):
            event.set()

    return stage, release


def stages(*usual):
    """Run a test at some stages, and with --opt-in at all."""
    chosen = [
        pytest.param(name, marks=() if name in usual else pytest.mark.opt_in)
        for name in STAGES
    ]
    return pytest.mark.parametrize("held", chosen, indirect=True)


@stages("fetching", "drawing", "rendering", "summarising")
async def test_cancel(media, chat, held):
    stage, release = held
    prefix = f"docent {stage.skill.replace('_', ' ')}"
    assert "Working on it" in await media.reply(f"{prefix} status")
    assert await media.reply(f"{prefix} cancel") == "I have cancelled the job."
    assert job_files(media.config) == processes_in(media.config) == []
    release()
    await chat.settle()
    await chat.restart()
    assert (await chat.say(f"{prefix} status"))[0].endswith("It was cancelled.")
    assert len(chat.platform.sent) == 3


@stages("looking", "polling", "transcribing", "downloading")
async def test_revoke_and_allow_again(media, chat, held):
    stage, release = held
    await chat.allow(ROOM, stage.skill, allow=False)
    await chat.allow(ROOM, stage.skill)
    await media.left_nothing()
    release()
    await chat.settle()
    assert chat.last_trace.reason == "permission_changed"
    await chat.restart()
    await chat.settle()
    assert chat.platform.sent == []


@stages(*STAGES.keys() - {"rendering"})
async def test_restart(media, chat, hass, model, recogniser, held):
    stage, release = held
    await hass.config_entries.async_unload(chat.entry.entry_id)
    assert processes_in(media.config) == []
    release()
    await chat.restart()
    await eventually(lambda: chat.platform.sent, 300)
    await chat.settle()
    await media.left_nothing()
    await chat.restart()
    await chat.settle()
    (sent,) = chat.platform.sent
    assert sent.text.startswith(stage.after_restart)
    assert bool(sent.files) == (not stage.after_restart)
    assert len(model.prompts) == (stage.skill != "youtube")
    assert len(recogniser.heard) == 2 * (stage.skill == "voice")
    if stage.held_by == "recogniser":
        assert sent.text.endswith("1 of 2 segments could not be transcribed.")
    if stage.skill == "pen_brush":
        found = video_format(sent.files[0])
        assert (found["size"], found["seconds"]) == ((1080, 1920), 10)
        command = ["ffmpeg", "-v", "error", "-i", sent.files[0], "-f", "s16le", "-"]
        assert set(subprocess.check_output(command)) == {0}
