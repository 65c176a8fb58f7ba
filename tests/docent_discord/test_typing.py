"""The typing indicator."""

from custom_components.docent_discord import bridge
from docent_toolkit.rehearsal.discord.answers import Bucket
from tests.docent_chat.fixtures import until


async def test_an_answer_during_a_global_rate_limit_is_still_sent(
    chat, discord, caplog, monkeypatch
):
    monkeypatch.setattr(bridge, "TYPING_AFTER", 0)
    discord.api.global_limit, discord.api.limited = Bucket(0, 1.0), True
    with chat.model_held() as release:
        await chat.post("docent hello")
        await until(lambda: "Global rate limit has been hit" in caplog.text)
        discord.api.limited = False
        release()
        assert len(await chat.sent(1)) == 1
