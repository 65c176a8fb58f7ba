"""Real speech, through core's Wyoming integration, to a real Whisper.

DOCENT_WHISPER is the command of wyoming-faster-whisper with its model, and
DOCENT_SPEECH a folder of English `.ogg` clips, each with its words in a `.txt`.
"""

import asyncio
from difflib import SequenceMatcher
import os
from pathlib import Path
import re
import shlex
import socket
import subprocess

import pytest

from tests.waiting import eventually

from .fixtures import add_entry

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(900)]


@pytest.fixture
async def whisper(loopback, tmp_path, unused_tcp_port):
    if not os.environ.keys() >= {"DOCENT_WHISPER", "DOCENT_SPEECH"}:
        pytest.skip("set DOCENT_WHISPER and DOCENT_SPEECH")
    address = ("127.0.0.1", unused_tcp_port)
    server = await asyncio.create_subprocess_exec(
        *shlex.split(os.environ["DOCENT_WHISPER"]),
        *("--uri", "tcp://{}:{}".format(*address), "--data-dir", tmp_path),
    )

    def listening():
        assert server.returncode is None
        with socket.socket() as probe:
            return probe.connect_ex(address) == 0

    try:
        await eventually(listening, 300)
        yield dict(zip(("host", "port"), address, strict=True))
    finally:
        if server.returncode is None:
            server.kill()
        await server.wait()


def words(text):
    return re.findall(r"[a-z0-9']+", text.lower())


async def test_real_speech(whisper, media, chat, hass, tmp_path):
    await add_entry(hass, "wyoming", whisper)
    await media.reconfigure(stt="stt.faster_whisper")
    clips = sorted(Path(os.environ["DOCENT_SPEECH"]).glob("*.ogg"))
    inputs = [part for clip in clips for part in ("-i", clip)]
    join = ["-filter_complex", f"concat=n={len(clips)}:v=0:a=1", tmp_path / "all.m4a"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *join], check=True)

    await media.share("all.m4a", join[-1].read_bytes())
    await chat.post("docent voice summary")
    await eventually(lambda: chat.last_trace.reason, 600)
    assert chat.last_trace.reason == "confirmed"
    page = "\n".join(await chat.say("docent voice transcript"))
    heard = words(re.sub(r"\[\d+\] [\d:-]+|voice transcript 1/1", "", page))
    said = words(" ".join(clip.with_suffix(".txt").read_text() for clip in clips))
    blocks = SequenceMatcher(None, said, heard, autojunk=False).get_matching_blocks()
    right = sum(block.size for block in blocks)
    print(f"{page}\n{right} of {len(said)} words, in {len(heard)} heard")  # noqa: T201
    assert right > 0.8 * max(len(said), len(heard))
    await media.left_nothing()
