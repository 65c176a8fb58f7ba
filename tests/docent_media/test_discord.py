"""What only Discord has: slash commands, and files that come with a command."""

import mimetypes

from custom_components.docent_media.problems import Problem
from tests.docent_chat.fixtures import OTHER, ROOM, SECOND_ROOM, USER
from tests.docent_discord.fixtures import discord, platform

from .samples import picture, recording

__all__ = ["discord", "platform"]


async def test_slash_commands(media, chat, model):
    slash, sent = chat.platform.slash, chat.platform.sent
    # The skills came after the bot, so they are registered at its next minute.
    await chat.bot.async_expire()
    used = await slash(ROOM, USER, "image make", description="status")
    await chat.settle()
    assert used.texts == ["Under way."]
    assert [(message.text, len(message.files)) for message in sent] == [("", 1)]
    assert model.prompts[-1].text == "status"
    assert "was delivered" in (await slash(ROOM, USER, "image status")).texts[0]

    # The room's latest picture is the bot's own.
    await slash(ROOM, OTHER, "image-analysis describe", locale="ko")
    await chat.settle()
    assert sent[-1].text.startswith("이미지 분석 결과")

    file = ("a.wav", recording())
    await slash(ROOM, USER, "voice summary", kind="Q&A", view="minutes", file=file)
    await chat.settle()
    assert sent[-1].text.startswith("Voice summary")
    assert "recording is: questions" in model.prompts[-1].system
    shown = await slash(ROOM, USER, "voice transcript")
    assert (shown.private, "[2] 0:03" in shown.texts[0]) == (True, True)

    refused = await slash(SECOND_ROOM, USER, "pen-brush make", description="a cat")
    assert "does not allow" in refused.texts[0]
    await media.left_nothing()


async def test_which_file_is_meant(media, chat, model, monkeypatch):
    taken_back = await media.share("other.png", picture())
    chat.platform.servers.delete(ROOM, taken_back)
    assert await chat.say("docent analyze image") == [Problem.NO_PICTURE.words.en]

    await media.share("other.png", picture())
    await media.share("other.wav", recording())
    for command, name in (("analyze image", "a.pdf"), ("voice summary", "a.flac")):
        replies = await chat.say(f"docent {command}", files={name: b"x"})
        assert replies == [Problem.WRONG_TYPE.words.en]
    assert not model.prompts

    # Discord gives this type for many a PNG.
    monkeypatch.setattr(mimetypes, "guess_type", lambda name: ("image/webp", None))
    (result,) = await chat.say("docent analyze image", files={"a.png": picture()})
    assert result.startswith("Image analysis")
    replies = await chat.say("docent analyze image", files={"a.jpg": picture()})
    assert replies == [Problem.WRONG_TYPE.words.en]
