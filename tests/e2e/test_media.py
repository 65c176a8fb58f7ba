"""Every skill on both bridges, on the real processes."""

import asyncio
from base64 import b64encode
import os
import signal

from PIL import Image

from tests.docent_media.fixtures import job_files, processes_in
from tests.docent_media.samples import picture, recording, video_format
from tests.waiting import eventually

PATIENCE = 300


class Room:
    """The control room of one bridge, as a user who is no admin."""

    def __init__(self, demo, bridge):
        self.demo, self.path = demo, f"/chat/{bridge}"

    async def sent(self):
        return await self.demo.stage("GET", self.path)

    async def post(self, text="", **files):
        files = [
            {"name": f"a.{ending}", "data": b64encode(data).decode()}
            for ending, data in files.items()
        ]
        said = {"room": "1001", "user": "2", "text": text, "files": files}
        await self.demo.stage("POST", self.path, said)

    async def after(self, before, count):
        async def probe():
            return (await self.sent())[before + count - 1 :]

        (last,) = await eventually(probe, PATIENCE, 0.2)
        return last

    async def say(self, text, count=1):
        """Return the last of the messages that something brings."""
        before = len(await self.sent())
        await self.post(text)
        return await self.after(before, count)

    async def file(self, text):
        result = await self.say(text, 2)
        assert result["files"], result
        return result["files"][0]


async def use_every_skill(room):
    await room.post(png=picture())
    assert "노란 가방" in (await room.say("헤이봇 이미지 분석"))["text"]
    assert "대본" in (await room.say("가방은 무슨 색이야?"))["text"]
    with Image.open(await room.file("헤이봇 이미지 분홍 로봇")) as made:
        assert made.size == (900, 1600)
    await room.post(m4a=recording("m4a"))
    assert "[2]" in (await room.say("헤이봇 음성 요약 회의 회의록", 2))["text"]
    assert "대본 전사" in (await room.say("헤이봇 음성 근거 1"))["text"]
    assert video_format(await room.file("헤이봇 영상 바다"))["seconds"] == 2
    assert video_format(
        await room.file("docent youtube download youtu.be/abcdefghijk")
    ) == {
        "size": (854, 480),
        "baseline": True,
        "fps": "24/1",
        "seconds": 3,
    }


async def test_every_skill_on_both_bridges(demo):
    rooms = [Room(demo, bridge) for bridge in ("kakao", "discord")]
    await asyncio.gather(*map(use_every_skill, rooms))
    await eventually(lambda: not job_files(demo.state))
    assert await demo.home.state("sensor.media_skills_delivered_jobs") == "10"

    # Home Assistant dies with one film rendering and the other waiting.
    for room in rooms:
        await room.say("헤이봇 펜브러쉬 손을 흔드는 분홍 로봇")
    cache = demo.state / ".cache"
    await eventually(lambda: len(list(cache.glob("docent_media/*/*/drawn"))) == 2)
    await eventually(lambda: len(processes_in(cache)) == 2, PATIENCE)
    running, paid = processes_in(cache), len(await demo.stage("GET", "/model"))
    os.kill(demo.ready["ha_pid"], signal.SIGKILL)
    await eventually(lambda: not set(running) & set(processes_in(cache)))
    for room in rooms:
        film = video_format((await room.after(12, 1))["files"][0])
        assert (film["size"], film["seconds"]) == ((1080, 1920), 10)
    await eventually(lambda: not job_files(demo.state))
    assert processes_in(cache) == []
    assert [len(await room.sent()) for room in rooms] == [13, 13]
    assert not any(
        "prompt" in body for body in (await demo.stage("GET", "/model"))[paid:]
    )
    assert demo.complaints() == []
