"""What the console says of visits, and what closing does to them."""

from tests.docent.console import problems, read_feed, tail

from .fixtures import command, options, reply, shows


async def test_the_tail_has_no_words_and_forgets_the_visit(
    hall, model, fleet, people, hass_ws_client
):
    console, fleet.refusal = await hass_ws_client(hall.hass), "outside_fence"
    model.script([reply(command(), options("MARKER")), reply(options("MARKER"))])
    tablet = await hall.visit(zone="cafe")
    await shows(tablet, ["MARKER"])
    await tablet.async_request("text", text="MARKER too")
    await hall.settled()

    refusal = ("refused", {"tool": "robot_command", "reason": "outside_fence"})
    notes = await tail(console)
    assert ("zone_entered", {"tablet": "tablet-01", "zone": "Cafe"}) in notes
    assert refusal in notes
    assert "MARKER" not in str(
        [notes, await read_feed(console, "docent_venue/tablets")]
    )

    await hall.hass.services.async_call("docent", "close_day", blocking=True)
    assert hall.state("sensor.venue_visits") == "0"
    assert await tail(console) == [
        refusal,
        ("closed", {}),
        ("visit_ended", {"tablet": "tablet-01", "reason": "ended_by_staff"}),
    ]


async def test_the_check_really_asks_the_model(hall, model, hass_ws_client):
    async def check():
        answer = await hall.hass.services.async_call(
            "docent", "check_readiness", blocking=True, return_response=True
        )
        return [found["problem"] for found in answer["problems"]]

    console = await hass_ws_client(hall.hass)
    assert await problems(console) == [("tablets", "tablet-01", "not_enrolled")]
    await hall.tablet()
    model.script([{"status": 400}])
    assert await check() == ["model_down"]
    model.script([{"text": "OK"}])
    assert await check() == []
