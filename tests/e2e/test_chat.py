"""KakaoTalk on the real processes."""

import os
import signal

from tests.waiting import eventually


async def test_a_bot_answers_once_across_a_crash(demo):
    async def say(text, room="1002", user="2"):
        said = {"room": room, "user": user, "text": text}
        await demo.stage("POST", "/chat/kakao", said)

    async def sent(count):
        async def enough():
            replies = await demo.stage("GET", "/chat/kakao")
            return len(replies) >= count and replies

        return await eventually(enough, 240)

    await say("헤이봇 첫 질문")
    (first,) = await sent(1)
    assert first["room"] == "1002"
    assert "대본" in first["text"]
    await say("docent stop robots", "1001", "1")
    assert "emergency stop is on" in (await sent(2))[1]["text"]
    assert demo.complaints() == []

    # Core saves the demo's new rooms a moment after they were added.
    entries = demo.state / ".storage" / "core.config_entries"
    await eventually(lambda: "Room 1009" in entries.read_text())
    os.kill(demo.ready["ha_pid"], signal.SIGKILL)
    await say("헤이봇 둘째 질문")
    assert "둘째 질문" in (await sent(3))[2]["text"]
    assert "첫 질문" in str((await demo.stage("GET", "/model"))[-1])
    await say("헤이봇 카톡방")
    assert (await sent(4))[3]["text"].startswith("R02. Room 1002")
