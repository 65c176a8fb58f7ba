"""Actions, triggers and conditions, and who may use them."""

import json

import pytest
from pytest_homeassistant_custom_component.common import (
    async_capture_events,
    async_mock_service,
)

from custom_components.docent_venue.condition import CONDITIONS
from custom_components.docent_venue.trigger import TRIGGERS
from docent_toolkit import SUITE
from homeassistant.const import MATCH_ALL
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError, Unauthorized
from homeassistant.helpers import condition, service, trigger

from .fixtures import CAFE_OPTIONS, DOMAIN, reads, shows

TABLETS = ("tablet-01", "tablet-02")
WATCHED = {
    "visit_started": {"tablet_id": "tablet-01"},
    "zone_entered": {"zone_id": ["cafe"]},
    "fallback": {"reason": "rules_only", "zone_id": "cafe"},
    "intent": {"option_id": "tea"},
    "incident": {"incident": "pet"},
    "zone_left": {},
    "visit_ended": {"reason": ["erased"]},
}
AUTOMATIONS = [
    {
        "triggers": [
            {"trigger": f"{DOMAIN}.{name}", "id": name, "options": options}
            for name, options in WATCHED.items()
        ],
        "mode": "parallel",
        "actions": {
            "action": "test.note",
            "data": {"id": "{{ trigger.id }}", "session": "{{ trigger.session_id }}"},
        },
    }
]


@pytest.fixture(autouse=True)
def notes(hass):
    return async_mock_service(hass, "test", "note")


async def test_each_trigger_fires_for_what_it_asks(hass, hall, notes):
    await hall.rules_only()
    await hall.visit("tablet-02", "park")
    tablet = await hall.visit(zone="cafe")
    await tablet.async_tap("Citron tea")
    await hall.settled()
    await hall.action("raise_incident", incident="fall", tablet_id="tablet-01")
    await hall.action("raise_incident", incident="pet", tablet_id="tablet-01")
    hall.leave(tablet, "cafe")
    await tablet.async_request("erase")
    await hass.async_block_till_done()
    assert sorted(note.data["id"] for note in notes) == sorted([*WATCHED, "fallback"])
    assert {note.data["session"] for note in notes} == {tablet.session}


async def test_conditions(hass, hall):
    async def holds(name, session=None, **options):
        config = {"condition": f"{DOMAIN}.{name}", "options": options}
        config = await condition.async_validate_condition_config(hass, config)
        check = await condition.async_from_config(hass, config)
        return check.async_check(
            variables={"trigger": {"session_id": session} if session else {}}
        )

    assert not await holds("visit_active")
    assert not await holds("falling_back")
    await hall.rules_only()
    other = await hall.visit("tablet-02", "park", mood="tired")
    tablet = await hall.visit(zone="home")
    hall.enter(tablet, "cafe")
    await tablet.async_tap("Citron tea")

    assert await holds("falling_back")
    assert await holds("visit_active", tablet_id="tablet-02")
    for name, options in {
        "in_zone": {"zone_id": ["cafe", "vehicle"]},
        "has_visited": {"zone_id": ["home", "cafe"]},
        "has_chosen": {"option_id": "tea"},
        "mood_is": {"mood": "neutral"},
    }.items():
        assert await holds(name, **options)
        assert await holds(name, tablet.session, **options)
        assert not await holds(name, other.session, **options)
        assert await holds(name, other.session, any_visit=True, **options)
        assert not await holds(name, tablet_id="tablet-02", **options)
    assert not await holds("has_visited", zone_id=["home", "park"])


async def test_the_editor_can_describe_everything(hass, hall):
    described = {
        "triggers": await trigger.async_get_all_descriptions(hass),
        "conditions": await condition.async_get_all_descriptions(hass),
        "services": {
            f"{DOMAIN}.{name}": found
            for name, found in (await service.async_get_all_descriptions(hass))[
                DOMAIN
            ].items()
        },
    }
    names = {
        "triggers": TRIGGERS,
        "conditions": CONDITIONS,
        "services": hass.services.async_services_for_domain(DOMAIN),
    }
    folder = SUITE / "custom_components" / DOMAIN
    icons = json.loads((folder / "icons.json").read_text())
    for language in ("en", "ko"):
        strings = json.loads((folder / "translations" / f"{language}.json").read_text())
        for kind, ours in names.items():
            assert strings[kind].keys() == icons[kind].keys() == ours.keys()
            for name in ours:
                fields = described[kind][f"{DOMAIN}.{name}"]["fields"]
                assert fields.keys() == strings[kind][name].get("fields", {}).keys()


async def test_actions_run_a_visit(hall, people):
    tablet = await hall.tablet()
    started = await hall.action("start_session", True, tablet_id="tablet-01")
    assert not people.bindings
    await hall.action("show_message", **started, text="<b>Hi</b>", media="pet.svg")
    await hall.action("show_options", tablet_id="tablet-01", options=["Yes", 2])
    await reads(tablet, "<b>Hi</b>")
    await shows(tablet, ["Yes", "2"])
    await hall.action("end_session", **started)
    await reads(tablet, "It was a good day.")


async def test_bad_calls_name_their_cause(hall):
    tablet = await hall.visit()
    mine = {"session_id": tablet.session}
    for name, data, cause in [
        ("start_session", {"tablet_id": "tablet-09"}, "No tablet has the id tablet-09"),
        ("start_session", {"tablet_id": "tablet-01"}, "already has a visit"),
        (
            "start_session",
            {"tablet_id": "tablet-02", "theme": "x"},
            "no theme called x",
        ),
        ("end_session", {"session_id": "nope"}, "No such visit"),
        ("end_session", mine | {"tablet_id": "tablet-02"}, "No such visit"),
        ("show_message", mine | {"text": "a", "media": "../x"}, "has no ../x"),
        ("raise_incident", {"incident": "fire"}, "fall, pet, repair-visitor"),
    ]:
        with pytest.raises(ServiceValidationError, match=cause):
            await hall.action(name, **data)


async def test_a_viewer_commands_nothing(hass, hall, hass_owner_user):
    await hall.add_tablet("vip", vip=True)
    tablet = await hall.visit()
    user = await hass.auth.async_create_user("Viewer", group_ids=["system-users"])
    mine, free = {"session_id": tablet.session}, {"tablet_id": "tablet-02"}
    for action, data in [
        (f"{DOMAIN}.start_session", free),
        (f"{DOMAIN}.end_session", mine),
        (f"{DOMAIN}.show_options", mine | {"options": ["a"]}),
        (f"{DOMAIN}.show_message", mine | {"text": "a"}),
        (f"{DOMAIN}.run_scene", {"decision_id": "a"}),
        (f"{DOMAIN}.raise_incident", {"incident": "pet"}),
        (f"{DOMAIN}.enrol_tablet", free),
        (f"{DOMAIN}.revoke_tablet", free),
        ("switch.turn_on", {"entity_id": "switch.venue_rules_only"}),
        ("button.press", {"entity_id": "button.tablet_01_end_visit"}),
        (
            "select.select_option",
            {"entity_id": "select.vip_narrates", "option": "tablet-01"},
        ),
    ]:
        with pytest.raises(Unauthorized):
            await hass.services.async_call(
                *action.split("."),
                data,
                blocking=True,
                context=Context(user_id=user.id),
                return_response="enrol" in action,
            )


async def test_home_assistants_bus_carries_no_words(hass, hall):
    events = async_capture_events(hass, MATCH_ALL)
    await hall.rules_only()
    tablet = await hall.visit(zone="cafe")
    await shows(tablet, CAFE_OPTIONS)
    await tablet.async_request("text", text="MARKER")
    await reads(tablet, "I can't answer")
    recorded = str([event.data for event in events])
    assert tablet.session in recorded
    assert "MARKER" not in recorded
    assert "MARKER" not in str(hall.published)
