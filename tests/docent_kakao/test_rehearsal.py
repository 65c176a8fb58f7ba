"""The rehearsal Iris, as the real `irispy-client` sees it."""

import asyncio
from contextlib import suppress
from pathlib import Path

from iris.bot import Bot
from iris.bot._internal.iris import IrisAPI
import pytest

from docent_toolkit.rehearsal.iris import ACCOUNT_ID
from tests.docent_chat.fixtures import until


async def test_the_client_hears_and_replies(kakao, monkeypatch):
    kakao.phone.name_room("5", "모임")
    kakao.phone.names["6"] = "손님"
    bot, heard = Bot(kakao.iris.url), []
    bot.on_event("message")(lambda chat: (heard.append(chat), chat.reply("반가워요")))

    def stop(seconds):
        raise InterruptedError

    def run():
        # The client's only way out is the pause before it would reconnect.
        with suppress(InterruptedError):
            bot.run()
        bot.emitter.pool.shutdown()

    monkeypatch.setattr("iris.bot.time", type("Time", (), {"sleep": stop}))
    client = asyncio.create_task(asyncio.to_thread(run))
    await until(lambda: kakao.iris.listeners)
    log_id = kakao.phone.say("5", "6", "안녕")
    await until(lambda: kakao.sent)
    await kakao.iris.async_disconnect()
    await client
    (chat,) = heard
    assert (chat.room.name, chat.sender.name, chat.message.msg) == (
        "모임",
        "손님",
        "안녕",
    )
    assert (chat.message.id, bot.bot_id) == (int(log_id), int(ACCOUNT_ID))
    assert (kakao.sent[0].room, kakao.sent[0].text) == ("5", "반가워요")


async def test_the_client_meets_its_faults(kakao):
    api = IrisAPI(kakao.iris.url)
    await asyncio.to_thread(api.reply_media, 5, [b"picture"])
    await until(lambda: kakao.sent)
    assert Path(kakao.sent[0].files[0]).read_bytes() == b"picture"

    kakao.phone.say("5", "6", "안녕")
    for columns, readable in (("message", False), ("message, v, user_id", True)):
        query = f"SELECT {columns} FROM chat_logs WHERE user_id = ?"
        (row,) = await asyncio.to_thread(api.query, query, [6])
        assert (row["message"] == "안녕") == readable
    with pytest.raises(Exception, match="no such table"):
        await asyncio.to_thread(api.query, "SELECT * FROM missing")

    kakao.iris.send_interval = 3600
    for text in ("shown", "overwritten", "waiting"):
        assert (await asyncio.to_thread(api.reply, 5, text))["success"]
    assert [sent.text for sent in kakao.sent[1:]] == ["shown"]
    assert kakao.iris.overwritten == 1
