"""Live pictures, the five-minute confidence, and the console's view of the cameras."""

from datetime import timedelta
import io

from PIL import Image
from pytest_homeassistant_custom_component.common import async_fire_time_changed

from docent_toolkit.rehearsal.frigate.cameras import Condition
from homeassistant.components import camera
from homeassistant.util import dt as dt_util
from tests.docent.console import problems, read_feed

RELAY = "rtsp://docent:hunter2@go2rtc:8554"


async def test_pictures_and_video_need_no_password_in_the_browser(
    hass, entry, frigate, becomes
):
    async def reconfigure(relay):
        step = await entry.start_reconfigure_flow(hass)
        answers = {"url": frigate.url, "relay": relay}
        step = await hass.config_entries.flow.async_configure(step["flow_id"], answers)
        await hass.async_block_till_done()
        return step.get("errors")

    assert await camera.async_get_stream_source(hass, "camera.cafe_camera") is None
    assert await reconfigure("http://go2rtc") == {"relay": "invalid_relay"}
    assert not await reconfigure(f" {RELAY}/ ")
    await becomes("sensor.cafe_camera_status", "watching")
    source = await camera.async_get_stream_source(hass, "camera.cafe_camera")
    assert source == f"{RELAY}/cafe_cam"
    still = await camera.async_get_image(hass, "camera.cafe_camera")
    assert Image.open(io.BytesIO(still.content)).size == (640, 480)
    assert "hunter2" not in str([state.as_dict() for state in hass.states.async_all()])


async def test_dead_cameras_show_as_unseen_floor(
    hass, entry, frigate, becomes, hass_ws_client
):
    console = await hass_ws_client(hass)
    await becomes("sensor.cafe_head_count", "0")
    for name in ("hall_cam", "cafe_cam"):
        frigate.cameras.all[name].condition = Condition.FROZEN
    for name in ("hall", "cafe"):
        await becomes(f"sensor.{name}_camera_status", "frozen")
    assert ("cameras", "Cafe camera", "frozen") in await problems(console)
    assert (await read_feed(console, "docent/plan"))["data"]["unseen"]["cafe"]


async def test_the_mean_waits_for_half_its_window(hass, entry, frigate, becomes):
    frigate.people["a"] = (5, 4)
    await becomes("sensor.cafe_head_count", "1")
    states = []
    for _ in range(15):
        async_fire_time_changed(hass, dt_util.utcnow() + timedelta(seconds=10))
        states.append(hass.states.get("sensor.floor_mean_confidence").state)
    assert states[5] == "unknown"
    assert 0 < int(states[-1]) <= 100
