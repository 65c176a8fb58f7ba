"""Two robots, and more visitors than that."""

from hypothesis import given, seed, strategies as st

from custom_components.docent_venue.director.casting import TURN_SECONDS, Casting, Place

from .fixtures import TABLETS, StandInFleet, options, reply  # noqa: F401

A, B, C = (Place(name, "cafe") for name in "abc")


def robot_line(tablet, state):
    return tablet.async_until(
        lambda: (
            (robot := tablet.screen["card"]["robot"])
            and robot["state"] == state
            and robot
        )
    )


async def test_visitors_are_served_in_turn(hall, model, fleet, people):
    model.script([reply(options("A"))])
    first = await hall.visit("tablet-01", "cafe")
    second = await hall.visit("tablet-02", "park")
    third = await hall.visit("tablet-03", "vehicle")
    await robot_line(second, "queued")
    assert fleet.serving("spot-01") == first.session

    hall.enter(first, "park")
    assert fleet.done[0] == ("spot-01", "goto", second.session)
    await robot_line(first, "queued")
    await second.async_request("erase")
    await robot_line(third, "here")
    assert fleet.serving("spot-01") == third.session


async def test_another_robot_comes(hall, fleet, people):
    first = await hall.visit("tablet-01", "home")
    second = await hall.visit("tablet-02", "home")
    assert fleet.serving("robot-02") == first.session
    assert fleet.serving("spot-01") == second.session


async def test_an_incident_at_home_leaves_the_visitor_their_robot(hall, fleet, people):
    tablet = await hall.visit(zone="park")
    await hall.action("raise_incident", incident="pet")
    await hall.settled()
    assert ("robot-02", "goto", tablet.session) in fleet.done
    await tablet.async_request("dismiss")
    assert [fleet.serving(r) for r in fleet.views] == [tablet.session, None]


async def test_the_tablet_tells_the_robots_progress(hall, fleet, people):
    tablet = await hall.visit(zone="cafe")
    await hall.settled()
    fleet.set("spot-01", action="goto", waiting="person_near")
    assert (await robot_line(tablet, "waiting"))["detail"] == "person_near"
    fleet.set("spot-01", action=None, waiting=None)
    hall.publish("robot/spot-01/ack", command_id=fleet.commands[0].id, status="failed")
    await robot_line(tablet, "gave_up")
    fleet.set("spot-01", ready=False)
    await robot_line(tablet, "stopped")


def test_a_long_turn_ends_only_when_someone_waits():
    fleet, now = StandInFleet(), [0]
    casting = Casting(lambda: fleet, lambda: now[0])
    casting.cast(A)
    now[0] = TURN_SECONDS
    assert casting.review() == []
    casting.cast(B)
    assert casting.review() == [B]
    assert fleet.serving("spot-01") == "b"


def test_a_reset_sets_no_robot_off():
    fleet = StandInFleet()
    casting = Casting(lambda: fleet, lambda: 0)
    casting.cast(A)
    casting.cast(B)
    fleet.set("spot-01", ready=False)
    casting.review()
    casting.cast(C)
    casting.release(A)
    fleet.set("spot-01", ready=True)
    assert casting.review() == []


def test_a_relief_robot_that_the_fleet_sent_is_adopted():
    fleet, home = StandInFleet(), Place("a", "home")
    casting = Casting(lambda: fleet, lambda: 0)
    casting.cast(home)
    fleet.set("robot-02", session_id=None, ready=False)
    fleet.set("spot-01", session_id="a")
    casting.review()
    assert casting.serving(home).id == "spot-01"


PLACES = st.builds(Place, st.sampled_from("abcd"), st.sampled_from(["cafe", "home"]))


@seed(2)
@given(st.lists(st.tuples(st.sampled_from(["cast", "release", "end", "wait"]), PLACES)))
def test_no_robot_is_shared_leaked_or_idle_while_someone_waits(steps):
    fleet, now = StandInFleet(), [0]
    casting = Casting(lambda: fleet, lambda: now[0])
    for step, place in steps:
        if step == "end":
            casting.release_visit(place.session_id)
        elif step == "wait":
            now[0] += TURN_SECONDS
        else:
            getattr(casting, step)(place)
        casting.review()
        escorts = casting.escorts()
        served = [
            (casting.serving(p).id, p.session_id) for p in escorts if casting.serving(p)
        ]
        attached = [(r.id, r.session_id) for r in fleet.robots() if r.session_id]
        assert sorted(served) == sorted(attached)
        wanted = {p.zone for p, escort in escorts.items() if escort.state == "queued"}
        assert not any(r.zones & wanted for r in fleet.robots() if not r.session_id)
