"""Vision on the real processes: Frigate's messages cross a real broker."""

from tests.waiting import eventually


async def test_people_and_dead_cameras(demo):
    async def becomes(entity_id, state):
        async def reached():
            return await demo.home.state(entity_id) == state

        await eventually(reached)

    await becomes("binary_sensor.cafe_occupancy", "off")
    await demo.stage("PUT", "/people/a", {"x": 5, "y": 4})
    await becomes("sensor.cafe_head_count", "1")

    await demo.stage("PUT", "/cameras/hall_cam", {"state": "dead"})
    await demo.stage("PUT", "/cameras/home_cam", {"state": "frozen"})
    await becomes("binary_sensor.home_occupancy", "unknown")
    await becomes("binary_sensor.park_occupancy", "off")
    await demo.stage("PUT", "/cameras/hall_cam", {"state": "up"})
    await becomes("binary_sensor.home_occupancy", "off")

    for path, fault, cure in [
        ("/frigate", {"state": "dead"}, {"state": "up"}),
        ("/broker", {"up": False}, {"up": True}),
    ]:
        assert not demo.complaints()
        await demo.stage("PUT", path, fault)
        await becomes("sensor.cafe_head_count", "unknown")
        await demo.stage("PUT", path, cure)
        await becomes("sensor.cafe_head_count", "1")

    await demo.stage("DELETE", "/people/a")
    await becomes("binary_sensor.cafe_possible_fall", "on")
    await demo.home.action("button.press", entity_id="button.cafe_nobody_is_down")
    await becomes("binary_sensor.cafe_possible_fall", "off")

    await demo.stage("POST", "/cameras/window_cam/show", {"label": "dog"})

    async def label():
        path = "/api/states/event.window_camera_detection"
        return (await demo.home.request("GET", path))["attributes"].get("label")

    assert await eventually(label) == "dog"
