"""Voice summaries, through core's Wyoming integration."""

import json
import time

import pytest

from custom_components.docent_media.problems import Problem
from custom_components.docent_media.voice import summary
from tests.docent_chat.fixtures import OTHER, ROOM, until

from .samples import picture, recording

SAID = ["The zebra budget is approved.", "Mina books the hall, on 010-1234-5678."]


def points(*found):
    keys = ("section", "text", "segments")
    found = [dict(zip(keys, point, strict=True)) for point in found]
    return {"text": f"```json\n{json.dumps({'points': found})}\n```"}


async def test_each_format(media, chat, recogniser):
    for ending in ("mp3", "m4a", "wav", "ogg"):
        recogniser.heard.clear()
        await media.share(f"회의.{ending}", recording(ending))
        await media.share("notes.pdf", b"%PDF")
        _, result = await chat.say("헤이봇 음성 요약")
        assert result.startswith("음성 요약 (0:05)\n\n[요약]\n• ")
        assert [language for language, _ in recogniser.heard] == ["ko", "ko"]
        assert all(1.5 < seconds < 2.2 for _, seconds in recogniser.heard)
    await media.left_nothing()


async def test_transcript_evidence_and_resummary(media, chat, model, recogniser):
    recogniser.replies.extend(SAID)
    await media.share("a.wav", recording())
    model.script([points(("decision", "The budget passed.", [1]))])
    _, result = await chat.say("docent voice summary Meeting minutes")
    assert result == "Voice summary (0:05)\n\n[Decisions]\n• The budget passed. [1]"
    assert "recording is: meeting" in model.prompts[-1].system
    assert b"zebra" not in media.stored()

    assert await chat.say("docent voice evidence 1") == [
        f"voice evidence 1/1\n[1] 0:00-0:01 {SAID[0]}"
    ]
    (page,) = await chat.say("헤이봇 음성 원문")
    assert "[2] 0:03-0:05 Mina books the hall" in page
    assert "1234" not in page
    assert await chat.say("docent voice transcript 2") == ["The last page is 1."]
    nothing = [Problem.NO_TRANSCRIPT.words.en]
    assert await chat.say("docent voice transcript", user=OTHER) == nothing

    await chat.add("engine", name="second", agent=media.entry.data["video_agent"])
    await chat.command("docent engine second")
    await chat.restart()
    model.script([points(("action", "Book the hall.", ["2"]))])
    _, result = await chat.say("docent voice resummarise actions")
    assert result.endswith("[Action items]\n• Book the hall. [2]")
    assert "thinking" in model.requests[-1]
    assert len(recogniser.heard) == 2

    model.script([])
    assert await chat.say("who books the hall?")
    assert "Book the hall" in model.prompts[-1].text
    assert await chat.say("where is the hall?", user=OTHER) == []
    assert await chat.say("what is in that recording?", user=OTHER)

    await chat.say("docent voice delete")
    assert await chat.say("docent voice transcript") == nothing
    assert await chat.say("who books the hall?") == []
    assert await rows(chat) == []


async def rows(chat):
    database = chat.bot.storage.databases["media_transcripts"]
    return await database.async_execute("SELECT * FROM segments")


async def test_an_invented_citation_is_rejected(media, chat, model, recogniser):
    await media.share("a.wav", recording())
    invented = points(("summary", "True.", [1]), ("summary", "Made up.", [2, 7]))
    model.script([invented])
    assert (await chat.say("docent voice summary"))[1:] == [Problem.UNGROUNDED.words.en]
    assert len(model.prompts) == 2
    model.script([invented, points(("topic", "Later.", [2]), ("topic", "First.", [1]))])
    _, result = await chat.say("docent voice resummarize timeline")
    assert result.endswith("0:00 First. [1]\n0:03 Later. [2]")
    assert len(recogniser.heard) == 2


async def test_a_long_transcript_is_merged(media, chat, model, recogniser, monkeypatch):
    monkeypatch.setattr(summary, "BATCH", 40)
    recogniser.replies.extend([SAID[0], None, SAID[1]])
    await media.share("a.wav", recording(talk=(1, 1, 1)))
    first, last = ("summary", "A.", [1]), ("summary", "B.", [3])
    # The second batch may not cite the first's segment.
    model.script([points(first), points(first), points(last), points(first, last)])
    _, result = await chat.say("docent voice summary")
    assert result.endswith("• B. [3]\n\n1 of 3 segments could not be transcribed.")
    assert len(json.loads(model.prompts[-1].text)["points"]) == 2


@pytest.mark.parametrize("how", ["time", "poster"])
async def test_transcripts_are_deleted(media, chat, monkeypatch, how):
    await media.share("a.wav", recording())
    await chat.say("docent voice summary")
    assert len(sealed := [row[-1] for row in await rows(chat)]) == 2
    if how == "time":
        now = time.time()
        monkeypatch.setattr(time, "time", lambda: now + 24 * 3600)
        await chat.bot.async_expire()
    else:
        await chat.say("docent forget me", user=OTHER)
    assert await rows(chat) == []
    assert not any(segment in media.stored() for segment in sealed)


async def test_bad_recordings(media, chat, recogniser, model):
    m4a, mp3 = recording("m4a", (8, 8)), recording("mp3", (8, 8))
    for name, data, claims, problem in (
        ("a.m4a", m4a[: len(m4a) // 2], {}, Problem.DAMAGED),
        ("a.mp3", mp3[: len(mp3) // 2], {}, Problem.DAMAGED),
        ("a.wav", recording()[:50_000], {"size": len(recording())}, Problem.BROKEN),
        ("a.mp3", recording(), {}, Problem.WRONG_TYPE),
        ("a.wav", picture(), {}, Problem.WRONG_TYPE),
        ("a.mp3", b"ffconcat version 1.0\nfile samples.pcm\n", {}, Problem.WRONG_TYPE),
        ("a.wav", recording(), {"size": 101 * 2**20}, Problem.TOO_LARGE),
        ("a.wav", recording(talk=(0,)), {}, Problem.NO_SPEECH),
    ):
        await media.share(name, data, **claims)
        assert (await chat.say("docent voice summary"))[1:] == [problem.words.en]
    assert not recogniser.heard
    recogniser.replies.extend([None] * 9)
    await media.share("a.wav", recording(talk=(1,) * 9))
    replies = await chat.say("docent voice summary")
    assert replies[1:] == [Problem.NOT_TRANSCRIBED.words.en]
    assert len(recogniser.heard) == 5
    assert not model.prompts
    await media.left_nothing()


async def test_automatic_mode(media, chat, recogniser):
    await media.share("a.ogg", recording("ogg"))
    await chat.allow(ROOM, "voice_auto")
    await media.share("old.ogg", b"", user=chat.platform.iris.account_id)
    await media.reconfigure(language="ko")
    sent = chat.platform.sent
    await media.share("b.ogg", recording("ogg"))
    await chat.settle()
    assert [message.text[:5] for message in sent[1:]] == ["음성 요약"]
    assert len(recogniser.heard) == 2

    recogniser.answering.clear()
    await media.share("c.ogg", recording("ogg"))
    await until(lambda: len(recogniser.heard) == 3)
    await chat.allow(ROOM, "text", allow=False)
    await media.left_nothing()
    assert len(sent) == 2
