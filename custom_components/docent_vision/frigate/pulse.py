"""Proof that a camera works: its latest frame keeps changing.

Frigate's stats come once a minute, and it serves a dead camera's last frame for 10 s
and then an error picture, both as successes. The picture is compared without
Frigate's timestamp, which would also advance on a stream that repeats one frame.
"""

import math

EVERY = 0.4
# Small enough to be cheap, and fine enough to show a camera's own clock or its noise.
HEIGHT = 180
QUALITY = 90
STEADY = 2.5


class Pulse:
    """One camera's pictures. Only a hash of the last is kept."""

    def __init__(self) -> None:
        self._digest: int | None = None
        self._asked = self._changed = -math.inf

    def feel(self, picture: bytes, asked: float) -> float | None:
        """Return a time since which the camera has certainly delivered a frame."""
        digest, before = hash(picture), self._asked
        changed = self._digest not in (None, digest)
        self._digest, self._asked = digest, asked
        if not changed:
            return None
        # One change alone may be the switch to the error picture.
        steady, self._changed = asked - self._changed < STEADY, asked
        return before if steady else None
