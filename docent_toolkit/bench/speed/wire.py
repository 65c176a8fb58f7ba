"""The benchmark's own connection to a broker."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
import socket
import time

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from ...demo.broker import Broker
from ...rehearsal import HOST

PATIENCE = 30


class Wire:
    """Has no thread, so a message has left when `publish` returns."""

    def __init__(self, client: Client) -> None:
        self.heard = defaultdict[str, asyncio.Queue[tuple[float, bytes]]](asyncio.Queue)
        """When each message arrived, and its payload, by topic."""
        self._client = client
        client.on_message = self._on_message

    def publish(self, topic: str, payload: bytes | str, qos: int = 0) -> float:
        """Send a message, and return the time just before it left."""
        sent = time.time()
        self._client.publish(topic, payload, qos)
        while self._client.want_write():
            self._client.loop_write()
        return sent

    async def async_next(self, topic: str) -> float:
        """Return when the next message on a topic arrived."""
        arrived, _ = await asyncio.wait_for(self.heard[topic].get(), PATIENCE)
        return arrived

    def _on_message(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        self.heard[message.topic].put_nowait((time.time(), message.payload))


@asynccontextmanager
async def async_wire(broker: Broker, topic: str) -> AsyncIterator[Wire]:
    """Connect as the operator, and listen to a topic filter."""
    client, loop = Client(CallbackAPIVersion.VERSION2), asyncio.get_running_loop()
    client.username_pw_set("operator", broker.passwords["operator"])
    client.connect(HOST, broker.port, keepalive=3600)
    link = client.socket()
    assert isinstance(link, socket.socket)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    loop.add_reader(link, client.loop_read)
    client.subscribe(topic)
    try:
        yield Wire(client)
    finally:
        loop.remove_reader(link)
        client.disconnect()
