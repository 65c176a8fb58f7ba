"""The robots, on the real processes."""

import os
import signal

import pytest

from tests.waiting import eventually

GOALS = {"spot-01": {"x": 11, "y": 6}, "robot-02": {"x": 11, "y": 14}}


async def test_a_killed_home_assistant_leaves_them_still_latched_and_anchored(demo):
    async def command(robot_id, capability="goto", **params):
        return await demo.home.action(
            "docent_robots.command",
            answer=True,
            robot_id=robot_id,
            capability=capability,
            **params,
        )

    async def speeds():
        return [body["speed"] for body in (await demo.stage("GET", "/robots")).values()]

    async def all_moving():
        return min(await speeds()) > 0.3

    async def all_still():
        return max(await speeds()) == 0

    async def shows(entity_id, state):
        async def probe():
            return await demo.home.state(entity_id) == state

        await eventually(probe, 60)

    for robot_id, goal in GOALS.items():
        assert (await command(robot_id, **goal))["status"] == "accepted"
    await eventually(all_moving)
    await demo.home.action("docent_robots.estop", robot_id="robot-02")
    os.kill(pid := demo.ready["ha_pid"], signal.SIGKILL)
    await eventually(all_still)
    left = await demo.stage("GET", "/robots")
    assert left["spot-01"]["x"] > 12

    await eventually(lambda: demo.ready["ha_pid"] != pid, 120)
    await shows("binary_sensor.robot_02_interlock", "on")
    await shows("sensor.spot_01_faults", "none")
    assert await demo.stage("GET", "/robots") == left
    pose = await demo.home.request("GET", "/api/states/sensor.spot_01_pose")
    assert pose["attributes"]["x"] == pytest.approx(left["spot-01"]["x"], abs=0.1)

    assert (await command("robot-02", **GOALS["robot-02"]))["reason"] == "latched"
    await demo.home.action("docent_robots.reset")
    for robot_id, goal in GOALS.items():
        assert (await command(robot_id, **goal))["status"] == "accepted"
    await eventually(all_moving)
    assert demo.complaints() == []
