"""The simulated Frigate as a running service, on a real broker."""

import asyncio
from collections.abc import Iterable
import socket
import time
from typing import Any

import orjson
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from .. import HOST
from ..world import World
from .api import FrigateApi
from .cameras import Cameras, Message
from .objects import FPS


class Frigate:
    """Publishes what the cameras see, and can hang or die."""

    def __init__(
        self, cameras: Cameras, world: World, port: int, username: str, password: str
    ) -> None:
        self.cameras = cameras
        self.api = FrigateApi(cameras)
        self.frozen = False
        """It still answers and stays online, but takes no frames."""
        self._world = world
        self._port = port
        self._login = username, password
        self._client: Client | None = None

    async def async_run(self) -> None:
        """Take frames until cancelled."""
        await self.async_start()
        try:
            while True:
                if self._client and not self.frozen:
                    self.publish(self.cameras.frame(time.time(), self._world.people()))
                await asyncio.sleep(1 / FPS - time.time() % (1 / FPS))
        finally:
            await self.async_kill()

    async def async_start(self) -> None:
        """Connect, unless it is running."""
        if self._client:
            return
        loop, prefix = asyncio.get_running_loop(), self.cameras.prefix

        def on_connect(client: Client, *_: Any) -> None:
            if isinstance(link := client.socket(), socket.socket):
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.subscribe(f"{prefix}/onConnect")
            client.publish(f"{prefix}/available", "online", retain=True)

        def on_message(client: Client, data: Any, message: MQTTMessage) -> None:
            loop.call_soon_threadsafe(lambda: self.publish([self.cameras.activity()]))

        client = self._client = Client(CallbackAPIVersion.VERSION2, client_id=prefix)
        client.on_connect, client.on_message = on_connect, on_message
        client.username_pw_set(*self._login)
        client.will_set(f"{prefix}/available", "offline", qos=1, retain=True)
        client.reconnect_delay_set(1, 2)
        client.connect_async(HOST, self._port)
        client.loop_start()
        self.api.down = False

    async def async_kill(self) -> None:
        """Die as a crash would: no `end` for anyone, and the broker sends the will."""
        client, self._client = self._client, None
        self.api.down = True
        self.cameras.restart()
        if client:
            client.publish(f"{self.cameras.prefix}/available", "offline", retain=True)
            client.disconnect()
            await asyncio.to_thread(client.loop_stop)

    def publish(self, messages: Iterable[Message]) -> None:
        """Send messages. Like Frigate, drop them while the broker is away."""
        for topic, payload in messages:
            if self._client and self._client.is_connected():
                self._client.publish(topic, orjson.dumps(payload))
