"""One camera's RTSP stream, on a thread of its own."""

from collections.abc import Callable, Mapping
import logging
from threading import Event, Lock, Thread
import time
from typing import Any

import cv2

from custom_components.docent_vision.tracking.companion import FOLLOW
from custom_components.docent_vision.tracking.sighting import Sighting

from .eye import RATE, Eye

_LOGGER = logging.getLogger(__name__)

RETRY = 1.0
_OPTIONS = (
    *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 10_000),
    *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, 3000),
    # More threads would each hold a frame back.
    *(cv2.CAP_PROP_N_THREADS, 1),
)


class Stream(Thread):
    """Decodes every frame, and looks at five a second."""

    def __init__(
        self,
        eye: Eye,
        url: str,
        publish: Callable[[str, Mapping[str, Any]], None],
        stopping: Event,
    ) -> None:
        super().__init__(name=eye.camera.id, daemon=True)
        self.playing: bool | None = None
        self._eye = eye
        self._url = url
        self._publish = publish
        self._stopping = stopping
        self._lock = Lock()

    def hear(self, sighting: Sighting) -> None:
        """Pass on one of Frigate's events, from any thread."""
        with self._lock:
            self._eye.hear(sighting, time.time())

    def tidy(self) -> None:
        """Drop old tracks, from any thread."""
        with self._lock:
            self._eye.tidy(time.time())

    def run(self) -> None:
        """Play the stream, and open it again whenever it breaks."""
        while not self._stopping.is_set():
            capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, _OPTIONS)
            try:
                self._play(capture)
            finally:
                capture.release()
            with self._lock:
                self._eye.blink()
            if self.playing is not False and not self._stopping.is_set():
                # The address may hold a password.
                _LOGGER.warning("No video from %s; trying again", self.name)
            self.playing = False
            self._stopping.wait(RETRY)

    def _play(self, capture: cv2.VideoCapture) -> None:
        due = 0.0
        # FFmpeg releases a frame only when the next one begins.
        lag = 1 / max(capture.get(cv2.CAP_PROP_FPS), RATE)
        while not self._stopping.is_set() and capture.grab():
            # Frames arrive a little early or late.
            if (now := time.monotonic()) < due - 0.2 / RATE:
                continue
            due = max(due, now - 0.2 / RATE) + 1 / RATE
            taken = time.time()
            decoded, picture = capture.retrieve()
            if not decoded:
                return
            if not self.playing:
                _LOGGER.info("Watching %s", self.name)
                self.playing = True
            with self._lock:
                tracks = self._eye.look(picture, taken, lag)
            if tracks:
                age = round(time.monotonic() - now, 3)
                self._publish(
                    FOLLOW, {"camera_id": self.name, "age": age, "tracks": tracks}
                )
