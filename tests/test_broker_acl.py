"""The venue's broker, started as Compose starts it, on a real Mosquitto."""

from contextlib import ExitStack
import os
import queue
import socket
import subprocess
import tempfile
import time

from paho.mqtt.client import CallbackAPIVersion, Client, MQTTv5
import pytest

from docent_toolkit import SUITE

USERS = ("homeassistant", "frigate", "companion", "operator", "estop")
WRITERS = {
    "frigate/events": {"frigate"},
    "frigate/onConnect": {"frigate", "homeassistant"},
    "frigate/cafe_cam/snapshots/set": {"frigate"},
    "frigate/cafe_cam/person/snapshot": set(),
    "robot/spot-01/command": {"homeassistant", "operator"},
    "robot/spot-01/state": {"homeassistant"},
    "safety/estop": {"homeassistant", "operator", "estop"},
    "session/end": {"homeassistant"},
    "system/heartbeat/estop": {"homeassistant"},
    "tablet/tablet-01/intent": {"homeassistant"},
    "vision/follow/update": {"homeassistant", "companion"},
    "vision/zone/enter": {"homeassistant"},
}


class Peer:
    def __init__(self, port, user, password):
        self.answers, self.topics = queue.Queue(), queue.Queue()
        self.client = client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
        client.username_pw_set(user, password)
        client.on_connect = client.on_publish = client.on_subscribe = self._answered
        client.on_message = lambda _client, _data, got: self.topics.put(got.topic)
        client.connect("127.0.0.1", port)
        client.loop_start()
        self.admitted = not self.answers.get(timeout=30).is_failure

    def _answered(self, _client, _data, _flags, reason, _properties):
        self.answers.put(reason)

    def may_publish(self, topic):
        self.client.publish(topic, "", qos=1)
        return not self.answers.get(timeout=30).is_failure

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()


@pytest.fixture
def connect(loopback):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    passwords = {f"MQTT_{user.upper()}_PASSWORD": f"{user}-$ecret" for user in USERS}
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        script = SUITE / "deploy" / "mosquitto" / "start.sh"
        broker = stack.enter_context(
            subprocess.Popen(
                ["sh", script, folder, f"{port} 127.0.0.1"], env=os.environ | passwords
            )
        )
        stack.callback(broker.terminate)

        def peer(user, password=None):
            while True:
                assert broker.poll() is None
                try:
                    joined = Peer(port, user, password or f"{user}-$ecret")
                except ConnectionRefusedError:
                    time.sleep(0.05)
                else:
                    stack.callback(joined.close)
                    return joined

        yield peer


def test_strangers_are_refused(connect):
    assert not connect(None).admitted
    assert not connect("operator", "wrong").admitted


def test_who_may_publish(connect):
    peers = {user: connect(user) for user in USERS}
    assert {
        topic: {user for user, peer in peers.items() if peer.may_publish(topic)}
        for topic in WRITERS
    } == WRITERS


@pytest.mark.parametrize("user", ["operator", "companion"])
def test_a_visitors_words_reach_no_other_client(connect, user):
    home, other = connect("homeassistant"), connect(user)
    other.client.subscribe("#")
    other.answers.get(timeout=30)
    for topic in ("tablet/a/intent", "context/user/a/update", "session/end"):
        assert home.may_publish(topic)
    assert other.topics.get(timeout=30) == "session/end"
