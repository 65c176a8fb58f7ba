"""KakaoTalk on the real processes."""

import os
import signal

from tests.waiting import eventually


async def test_a_bot_answers_once_across_a_crash(demo):
    async def answer(text, expected, room="1002", user="2"):
        """Say something, and return the room's replies once one holds the words."""
        said = {"room": room, "user": user, "text": text}
        await demo.stage("POST", "/chat/kakao", said)

        async def answered():
            sent = await demo.stage("GET", "/chat/kakao")
            texts = [reply["text"] for reply in sent if reply["room"] == room]
            return any(expected in text for text in texts) and texts

        return await eventually(answered, 240)

    (first,) = await answer("헤이봇 첫 질문", "첫 질문")
    assert "대본" in first
    await answer("docent stop robots", "emergency stop is on", "1001", "1")
    assert demo.complaints() == []

    # Core saves the demo's new rooms a moment after they were added.
    entries = demo.state / ".storage" / "core.config_entries"
    await eventually(lambda: "Room 1009" in entries.read_text())
    os.kill(demo.ready["ha_pid"], signal.SIGKILL)
    await answer("헤이봇 둘째 질문", "둘째 질문")
    assert "첫 질문" in str((await demo.stage("GET", "/model"))[-1])
    assert len(await answer("헤이봇 카톡방", "R02. Room 1002")) == 3
