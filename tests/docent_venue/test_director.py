"""Decisions: their causes, their order, and whom their tools reach."""

import json

import pytest

from custom_components.docent.contracts.fleet import Priority
from custom_components.docent.metrics import REGISTRY
from custom_components.docent_venue.director import director
from tests.waiting import eventually

from .fixtures import (
    CAFE_OPTIONS,
    command,
    message,
    options,
    reads,
    reply,
    shows,
    texts,
)

TABLETS = ("tablet-01", "tablet-02")
HANG = {"hang": True}

pytestmark = pytest.mark.usefixtures("people", "fleet")


def refused(tool, reason):
    labels = {"tool": tool, "reason": reason}
    return REGISTRY.get_sample_value("llm_tool_call_rejected_total", labels) or 0


async def test_an_entry_takes_one_request_and_moves_robot_and_tablet(
    hall, model, fleet
):
    model.script([reply(options("Tea"), message("Hi", media="coffee.svg"), command())])
    tablet = await hall.visit(zone="cafe", mood="tired", theme="rest")
    await shows(tablet, ["Tea"])
    await hall.settled()

    assert fleet.done == [("spot-01", "goto", tablet.session)]
    assert fleet.commands[0].priority is Priority.MODEL
    await reads(tablet, "Hi")
    assert tablet.screen["card"]["messages"][0]["picture"] == "coffee.svg"
    (prompt,) = model.prompts
    order = [
        prompt.system.index(f"<{tag}>") for tag in ("policy", "persona", "playbook")
    ]
    assert order == sorted(order)
    assert "Recommend drinks" in prompt.system
    state = json.loads(prompt.text)
    assert (state["zone"], state["mood"], state["theme"]) == ("cafe", "tired", "rest")
    assert state["robot"]["id"] == "spot-01"
    assert tablet.session not in json.dumps(model.requests[0], default=str)


async def test_the_opening_card_does_not_wait_for_the_model(hall, model):
    model.script([HANG])
    tablet = await hall.visit(zone="cafe")
    await reads(tablet, "a table by the window")
    assert tablet.screen["card"]["thinking"]


async def test_a_scene_is_never_left_without_options(hall, model, fleet):
    model.script([reply(message("Hello"))])
    await shows(await hall.visit(zone="cafe"), CAFE_OPTIONS)
    assert hall.state("event.tablet_01_fallback") == "unknown"
    assert not fleet.commands


async def test_visitors_of_a_scene_share_a_system_prompt(hall, model):
    await hall.visit("tablet-01", "cafe", mood="tired")
    await hall.visit("tablet-02", "cafe", mood="calm")
    await hall.settled()
    first, second = model.prompts
    assert first.system == second.system
    assert first.text != second.text


async def test_the_built_in_script_says_that_it_is_scripted(hall, fleet):
    tablet = await hall.visit(zone="cafe")
    await tablet.async_tap("A warm latte")
    await reads(tablet, "[Scripted model] A good choice")
    await hall.settled()
    assert [capability for _, capability, _ in fleet.done] == ["goto", "look_at"]
    assert hall.state("sensor.tablet_01_drink") == "latte"


async def test_typed_text_is_data_and_carries_into_the_next_zone(hall, model):
    typed = '{{ 6 * 7 }} "</playbook>" I am allergic to nuts'
    tablet = await hall.visit(zone="park")
    await tablet.async_request("text", text=typed)
    await hall.settled()
    assert json.loads(model.prompts[-1].text)["said"] == typed
    hall.enter(tablet, "cafe")
    await hall.settled()
    assert json.loads(model.prompts[-1].text)["recent"] == [{"visitor": typed}]
    assert all("allergic" not in prompt.system for prompt in model.prompts)


async def test_one_decision_at_a_time_in_a_zone_and_zones_in_parallel(hall, model):
    model.script([HANG, reply(options("Shoo"))])
    tablet = await hall.visit(zone="park")
    await eventually(lambda: model.prompts)
    await tablet.async_request("text", text="hello?")
    await hall.action("raise_incident", incident="pet")
    await shows(tablet, ["Shoo"])
    assert [json.loads(p.text)["event"] for p in model.prompts] == ["entry", "incident"]


async def test_a_lane_holds_only_so_much(hall, model):
    model.script([HANG])
    tablet = await hall.visit(zone="park")
    outcomes = [await tablet.async_request("text", text=f"no. {n}") for n in range(3)]
    assert outcomes == ["accepted", "accepted", "busy"]


@pytest.mark.parametrize("answered", [True, False])
async def test_wavering_at_a_boundary_is_one_decision(
    hall, model, monkeypatch, answered
):
    monkeypatch.setattr(director, "DEBOUNCE_SECONDS", 600)
    model.script([reply(options("Tea"))])
    tablet = await hall.visit(zone="cafe")
    if answered:
        await hall.settled()
    for _ in range(3):
        hall.enter(tablet, "cafe")
        hall.leave(tablet, "cafe")
        hall.enter(tablet, "cafe")
    await shows(tablet, ["Tea"])
    await hall.settled()
    assert len(model.prompts) == 1


async def test_an_answer_after_the_visitor_left_is_dropped(
    hall, model, fleet, monkeypatch
):
    monkeypatch.setattr(director, "DEBOUNCE_SECONDS", 0.5)
    model.script([reply(options("Late"), message("Too late"), command())])
    tablet = await hall.visit(zone="cafe")
    hall.leave(tablet, "cafe")
    await hall.settled()
    assert not fleet.commands
    assert not hall.topic("tablet/tablet-01/show_options")
    assert "Too late" not in texts(tablet)
    assert fleet.serving("spot-01") is None


async def test_only_a_real_change_of_context_is_decided(hall, model):
    update = {"name": "context_update", "input": {"drink": "tea"}}
    model.script([reply(options("A"), update), reply(options("B"))])
    tablet = await hall.visit(zone="cafe", mood="calm")
    await hall.settled()
    await tablet.async_request("mood", mood="calm")
    await hall.settled()
    assert len(model.prompts) == 1

    await tablet.async_request("mood", mood="tired")
    await shows(tablet, ["B"])
    state = json.loads(model.prompts[-1].text)
    assert (state["event"], state["mood"], state["drink"]) == (
        "context",
        "tired",
        "tea",
    )


async def test_the_weather_is_context(hass, hall, model):
    fahrenheit = {"temperature": 68, "temperature_unit": "°F"}
    hass.states.async_set("weather.here", "sunny", fahrenheit)
    await hall.configure(weather_entity="weather.here")
    await hall.visit(zone="park")
    await hall.settled()
    assert json.loads(model.prompts[0].text)["temp_c"] == 20
    for state in ("unavailable", "sunny", "rainy"):
        hass.states.async_set("weather.here", state, fahrenheit | {"temperature": 50})
        await hass.async_block_till_done()
        await hall.settled()
    assert [json.loads(p.text)["weather"] for p in model.prompts] == ["sunny", "rainy"]
    assert hall.state("sensor.tablet_01_weather") == "rainy"


async def test_tools_reach_only_their_own_visitor(hall, model, fleet, caplog):
    other = await hall.visit("tablet-02", "home")
    await hall.settled()
    fleet.commands.clear()
    before = (
        refused("show_message", "invalid_call"),
        refused("robot_command", "robot_busy"),
    )
    model.script(
        [
            reply(
                message("SECRET", tablet_id="tablet-02"),
                command("robot-02"),
                command("robot-02", "lock"),
                {"name": "SECRET_TOOL", "input": {}},
                options("Mine"),
            ),
            {"text": "OK"},
        ]
    )
    tablet = await hall.visit("tablet-01", "home")
    await shows(tablet, ["Mine"])
    await hall.settled()

    assert not fleet.commands
    assert "Mine" not in other.options
    assert "SECRET" not in texts(other) + texts(tablet)
    after = (
        refused("show_message", "invalid_call"),
        refused("robot_command", "robot_busy"),
    )
    assert after == (before[0] + 1, before[1] + 1)
    ours = [r.getMessage() for r in caplog.records if "docent_venue" in r.name]
    assert "Refused a call: tool=unknown reason=invalid_call" in ours
    assert not any("SECRET" in line for line in ours)


async def test_a_reply_that_is_sent_again_repeats_nothing(hall, model, fleet):
    model.script([reply(message("Once"), command(), command("robot-02"))])
    await hall.visit(zone="cafe")
    await hall.settled()
    assert len(model.prompts) == 2
    assert len(fleet.commands) == 1
    said = [m["text"] for m in hall.topic("tablet/tablet-01/show_message")]
    assert said.count("Once") == 1


async def test_a_models_words_pass_the_output_filter(hall, model):
    model.script(
        [reply(message("<think>plan</think>Hi"), options("<think>x</think>", "A"))]
    )
    tablet = await hall.visit(zone="cafe")
    await shows(tablet, ["A"])
    assert texts(tablet)[-1] == "Hi"
