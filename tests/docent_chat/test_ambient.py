"""Ambient mode."""

import json
import time
from types import SimpleNamespace

import pytest

from custom_components.docent_chat import ambient

from .fixtures import OTHER, ROOM, SECOND_ROOM, USER

WAIT, IGNORE = ({"text": json.dumps({"action": a})} for a in ("WAIT", "IGNORE"))
REPLY = {"text": '```json\n{"action": "REPLY", "reply": "Gladly."}\n```'}


@pytest.fixture(autouse=True)
async def started(chat):
    await chat.allow(ROOM, "ambient")
    assert "1" in await chat.command("헤이봇 대화 시작")


def state(chat, domain, key):
    return chat.hass.states.get(chat.entity(domain, key)).state


async def test_verdicts(chat, model):
    model.script([IGNORE, {"text": "Sure thing!"}, REPLY, {"text": "ok"}])
    assert await chat.say("idle talk") == await chat.say("not json") == []
    assert chat.last_trace.reason == "invalid_verdict"
    assert await chat.say("can anyone help?") == ["Gladly."]
    await chat.say("docent and then?")
    history = str(model.requests[-1]["messages"])
    assert "can anyone help?" in history
    assert "idle talk" not in history
    assert "IGNORE" not in model.prompts[-1].system


async def test_the_last_two_fragments_are_held_for_their_speaker(chat, model):
    model.script([WAIT])
    for text in ("one", "two", "three"):
        await chat.say(text)
    await chat.say("someone else", user=OTHER)
    assert "three" not in str(model.requests[-1]["messages"])
    model.script([REPLY])
    await chat.say("four")
    assert "two" in model.prompts[-1].text
    assert "three" in model.prompts[-1].text
    assert "one" not in model.prompts[-1].text
    await chat.say("five")
    assert "three" not in model.prompts[-1].text


@pytest.mark.parametrize("end", ["time", "forget", "stop", "restart"])
async def test_fragments_are_dropped(chat, model, monkeypatch, end):
    model.script([WAIT])
    await chat.say("fragment")
    if end == "time":
        later = SimpleNamespace(monotonic=lambda: time.monotonic() + 121)
        monkeypatch.setattr(ambient, "time", later)
    elif end == "forget":
        await chat.say("docent forget me")
    elif end == "stop":
        await chat.command("docent ambient stop")
        await chat.command("docent ambient start")
    else:
        await chat.restart()
    await chat.say("next")
    assert len(model.requests) == 2
    assert "fragment" not in str(model.requests[-1]["messages"])


@pytest.mark.parametrize("block", [USER, f"{ROOM}:{USER}"])
async def test_who_is_not_overheard(chat, model, block):
    entries = chat.hass.config_entries
    entries.async_update_entry(chat.entry, data=chat.entry.data | {"blocks": [block]})
    await chat.say("blocked?")
    await chat.say("room without it?", SECOND_ROOM, OTHER)
    assert not model.requests
    assert len(await chat.say("docent but I can call")) == 1
    assert len(await chat.say("and I am heard?", user=OTHER)) == 1


async def test_it_uses_up_no_callers_allowance(chat, model):
    await chat.limit(room_rate=1)
    model.script([IGNORE, {"text": "ok"}])
    assert await chat.say("one") == await chat.say("two") == []
    assert await chat.say("docent three") == ["ok"]


async def test_three_outages_stop_it_for_good(chat, model):
    model.script([{"text": "x", "broken": True}])
    await chat.say("docent a call's failure does not count")
    for number in range(3):
        assert state(chat, "switch", "ambient") == "on"
        await chat.say(f"failing {number}")
    await chat.restart()
    assert state(chat, "switch", "ambient") == "off"
    assert state(chat, "binary_sensor", "circuit") == "on"
    assert "Circuit: tripped" in await chat.command("docent ambient status")
    model.script([])
    assert await chat.say("anyone?") == []
    assert len(await chat.say("docent still there?")) == 1
    await chat.command("docent ambient start")
    assert state(chat, "binary_sensor", "circuit") == "off"
    assert len(await chat.say("anyone now?")) == 1


async def test_a_result_from_before_a_stop_is_never_sent(chat, model):
    model.script([REPLY])
    with chat.model_held() as release:
        await chat.post("anyone?")
        for service in ("turn_off", "turn_on"):
            target = {"entity_id": chat.entity("switch", "ambient")}
            await chat.hass.services.async_call(
                "switch", service, target, blocking=True
            )
        release()
    await chat.settle()
    assert chat.last_trace.reason == "permission_changed"
    assert "Gladly." not in await chat.sent(1)
