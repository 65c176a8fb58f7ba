"""Discord on the real processes."""

from tests.waiting import eventually


async def test_a_message_is_answered(demo):
    said = {"room": "1002", "user": "2", "text": "헤이봇 안녕"}
    await demo.stage("POST", "/chat/discord", said)
    (reply,) = await eventually(lambda: demo.stage("GET", "/chat/discord"))
    assert reply["room"] == "1002"
    assert "대본" in reply["text"]
    assert demo.complaints() == []
