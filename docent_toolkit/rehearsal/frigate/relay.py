"""The companion on real RTSP: MediaMTX, FFmpeg, Mosquitto and `docent vision`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
import os
from pathlib import Path
import shutil
import sys
from typing import Any

from cv2.typing import MatLike
import orjson
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from custom_components.docent_vision.calibration import Camera

from ...cli import CommandError
from ...demo.broker import Broker
from ...demo.process import Server
from ...demo.state import State
from .. import HOST

OTHER_PROTOCOLS = ("rtmp", "hls", "webrtc", "srt")


@dataclass
class Relay:
    """A camera to show pictures to, and the broker that the companion is on."""

    client: Client
    camera: asyncio.subprocess.Process
    companion: asyncio.subprocess.Process

    async def async_show(self, picture: MatLike) -> None:
        """Send one frame."""
        assert self.camera.stdin
        self.camera.stdin.write(picture.tobytes())
        await self.camera.stdin.drain()

    def publish(self, topic: str, payload: Any) -> None:
        """Publish JSON."""
        self.client.publish(topic, orjson.dumps(payload))


@asynccontextmanager
async def async_relay(
    folder: Path,
    site: Path,
    camera: Camera,
    fps: int,
    on_message: Callable[[str, Any], None],
) -> AsyncIterator[Relay]:
    """Run it all in a folder. `on_message` gets the companion's topics and data."""
    if not (shutil.which("mediamtx") and shutil.which("ffmpeg")):
        raise CommandError("mediamtx and ffmpeg must be on PATH")
    state, loop = State(folder), asyncio.get_running_loop()
    broker, port = Broker(state), state.port("rtsp")
    settings = {
        "rtspAddress": f"{HOST}:{port}",
        "rtspTransports": ["tcp"],
        "paths": {"all_others": {}},
        **dict.fromkeys(OTHER_PROTOCOLS, False),
    }
    (config := state.folder / "mediamtx.yml").write_bytes(orjson.dumps(settings))
    log = state.folder / "mediamtx.log"
    async with AsyncExitStack() as stack:
        for server in (broker, Server("MediaMTX", ["mediamtx", config], port, log)):
            stack.push_async_callback(server.async_stop)
            await server.async_start()

        client, password = (
            Client(CallbackAPIVersion.VERSION2),
            broker.passwords["operator"],
        )
        client.username_pw_set("operator", password)
        client.on_message = lambda _, __, message: loop.call_soon_threadsafe(  # type: ignore[assignment]
            on_message, message.topic, orjson.loads(message.payload)["data"]
        )
        client.connect(HOST, broker.port)
        client.subscribe([("vision/#", 0), ("system/#", 0)])
        client.loop_start()
        stack.callback(client.loop_stop)
        stack.callback(client.disconnect)

        rtsp, (width, height) = f"rtsp://{HOST}:{port}", camera.size
        encoder = await asyncio.create_subprocess_exec(
            *f"ffmpeg -v error -f rawvideo -pix_fmt bgr24 -s {width}x{height}".split(),
            *f"-r {fps} -i - -c:v libx264 -preset veryfast -tune zerolatency".split(),
            *f"-pix_fmt yuv420p -g {fps} -f rtsp -rtsp_transport tcp".split(),
            f"{rtsp}/{camera.frigate_name}",
            stdin=asyncio.subprocess.PIPE,
        )
        stack.push_async_callback(_async_end, encoder.kill, encoder)
        companion = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "docent_toolkit", "vision", "--site", site),
            *("--camera", camera.id, "--rtsp", rtsp),
            *("--broker", f"mqtt://operator@{HOST}:{broker.port}"),
            env={**os.environ, "DOCENT_MQTT_PASSWORD": password},
            stdout=asyncio.subprocess.PIPE,
        )
        stack.push_async_callback(_async_end, companion.terminate, companion)
        yield Relay(client, encoder, companion)


async def _async_end(
    signal: Callable[[], None], process: asyncio.subprocess.Process
) -> None:
    with suppress(ProcessLookupError):
        signal()
    await process.wait()
