"""The order in which commands run."""

from custom_components.docent.contracts.fleet import Command, Priority

from .fixtures import SPOT

MODEL, OPERATOR, SAFETY = Priority


def test_priority_then_first_in_first_out(rig):
    given = [
        rig.command(SPOT, "goto", priority, x=17 - index, y=6)
        for index, priority in enumerate([MODEL, OPERATOR, MODEL, SAFETY, OPERATOR])
    ]
    rig.finish(given[2])
    done = [a.ack.command_id for a in rig.answers if a.ack.status == "done"]
    assert done == [given[index].command_id for index in (3, 1, 4, 0, 2)]


def test_only_a_higher_priority_pre_empts(rig):
    running = rig.command(SPOT, "goto", MODEL, x=2, y=6)
    rig.wait(1)
    peer = rig.command(SPOT, "sit", MODEL)
    assert rig.outcome(running) == "accepted"
    assert rig.run(SPOT, "goto", x=16, y=4) == "done"
    assert rig.outcome(running) == "cancelled/preempted"
    assert rig.finish(peer) == "done"


def test_a_near_twin_takes_the_waiting_ones_place(rig):
    rig.set_off(x=15)
    old, other = (rig.command(SPOT, "goto", x=x, y=4) for x in (15, 15.7))
    new = rig.command(SPOT, "goto", x=15.25, y=4)
    assert rig.outcome(old) == "cancelled/replaced"
    assert rig.finish(new) == "done"
    assert rig.outcome(other) == "accepted"


def test_anyones_stop_jumps_the_queue(rig):
    running, waiting = rig.set_off(), rig.command(SPOT, "sit", MODEL)
    late = Command(SPOT, "stop", {"x": "junk"}, MODEL, expires_at=rig.now - 5)
    assert rig.finish(rig.gate.submit(late), limit=1) == "done"
    assert rig.outcome(running) == rig.outcome(waiting) == "cancelled/stopped"
    assert rig.stays_put()


def test_a_stop_that_has_no_effect_says_so(rig):
    rig.set_off()
    rig.drivers[SPOT].linked = False
    assert rig.run(SPOT, "stop") == "failed/offline"


def test_a_command_must_begin_before_it_expires(rig):
    def goto(x, life):
        params = {"x": x, "y": 6}
        return rig.gate.submit(
            Command(SPOT, "goto", params, OPERATOR, None, rig.now + life)
        )

    assert rig.outcome(goto(9, -1)) == "expired/too_late"
    begun, waiting = goto(10, 2), goto(12, 2)
    assert rig.finish(waiting) == "expired/too_late"
    assert rig.finish(begun) == "done"


def test_a_model_cannot_crowd_out_an_operator(rig):
    acks = [rig.command(SPOT, "goto", MODEL, x=1 + n / 2, y=6) for n in range(17)]
    assert [ack.reason for ack in acks] == [None] * 16 + ["queue_full"]
    assert rig.run(SPOT, "sit") == "done"


def test_a_sound_does_not_wait_for_a_walk(rig):
    walk = rig.set_off()
    assert rig.run(SPOT, "sound", MODEL, name="bark") == "done"
    assert rig.outcome(walk) == "accepted"
