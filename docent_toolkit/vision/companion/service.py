"""The companion on the broker."""

from collections.abc import Mapping
import logging
from threading import Event
import time
from typing import Any

import orjson
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from yarl import URL

from custom_components.docent.events.cloudevent import CloudEvent
from custom_components.docent_vision.calibration import Site
from custom_components.docent_vision.tracking.companion import LIKENESS
from custom_components.docent_vision.tracking.sighting import Sighting
from custom_components.docent_vision.tracking.watch import POSITIONS, SESSION_END

from ...cli import CommandError
from .eye import Eye
from .gallery import Gallery
from .stream import Stream

_LOGGER = logging.getLogger(__name__)

HEARTBEAT = "system/heartbeat/vision-companion"
SOURCE = "/services/vision-companion"
EVERY = 1.0


class Service:
    """Hears Frigate and Home Assistant, and publishes what the streams show."""

    def __init__(
        self, site: Site, urls: Mapping[str, str], prefix: str, gallery: Gallery
    ) -> None:
        """Watch the cameras that `urls` gives a stream for."""
        self.stopping = Event()
        self._site = site
        self._prefix = prefix
        self._gallery = gallery
        self._refusal: str | None = None
        self._streams = {
            key: Stream(
                Eye(site.cameras[key], gallery), url, self._publish, self.stopping
            )
            for key, url in urls.items()
        }
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.on_connect = self._on_connect
        self._client.on_message = self._on_message
        self._client.reconnect_delay_set(1, 5)

    def run(self, broker: URL, password: str | None) -> None:
        """Work until `stopping` is set."""
        client, secure = self._client, broker.scheme == "mqtts"
        client.username_pw_set(broker.user, password or broker.password)
        if secure:
            client.tls_set()
        try:
            client.connect(str(broker.host), broker.port or (8883 if secure else 1883))
        except OSError as err:
            raise CommandError(f"the broker at {broker.host}: {err}") from err
        client.loop_start()
        for stream in self._streams.values():
            stream.start()
        try:
            while not self.stopping.wait(EVERY):
                self._report()
        finally:
            self.stopping.set()
            client.disconnect()
            client.loop_stop()
            for stream in self._streams.values():
                stream.join()
        if self._refusal:
            raise CommandError(self._refusal)

    def _report(self) -> None:
        self._gallery.expire(time.monotonic())
        for stream in self._streams.values():
            stream.tidy()
            if not stream.is_alive() and not self.stopping.is_set():
                raise CommandError(f"watching {stream.name} failed")
        for session_id, verdict in self._gallery.verdicts().items():
            self._publish(LIKENESS, {"session_id": session_id, **verdict})
        playing = {key: bool(stream.playing) for key, stream in self._streams.items()}
        self._publish(HEARTBEAT, {"cameras": playing, "audit": self._gallery.audit()})

    def _publish(self, topic: str, data: Mapping[str, Any]) -> None:
        # QoS 0: what waits for a broker's return would by then be wrong.
        self._client.publish(topic, CloudEvent(topic, data, SOURCE).encode())

    def _on_connect(
        self, client: Client, data: Any, flags: Any, reason: ReasonCode, properties: Any
    ) -> None:
        if reason.is_failure:
            self._refusal = f"the broker refused: {reason}"
            self.stopping.set()
        else:
            topics = (f"{self._prefix}/events", 0), (POSITIONS, 0), (SESSION_END, 1)
            client.subscribe(list(topics))

    def _on_message(self, client: Client, data: Any, message: MQTTMessage) -> None:
        try:
            if not message.retain:
                self._hear(message.topic, message.payload)
        except (ValueError, LookupError, TypeError, AttributeError) as err:
            _LOGGER.debug("Ignored a message on %s: %s", message.topic, err)

    def _hear(self, topic: str, payload: bytes) -> None:
        if topic == SESSION_END:
            self._gallery.end_visit(
                CloudEvent.decode(topic, payload).data["session_id"]
            )
        elif topic == POSITIONS:
            visits = {
                session_id: [(camera, track) for camera, track in tracks]
                for session_id, tracks in orjson.loads(payload)["data"][
                    "tracks"
                ].items()
            }
            self._gallery.follow(visits, time.monotonic())
        elif sighting := Sighting.read(orjson.loads(payload)):
            camera = self._site.camera(self._prefix, sighting.camera)
            if camera and (stream := self._streams.get(camera.id)):
                stream.hear(sighting)
