"""The CloudEvents 1.0 JSON envelope."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import orjson
from ulid_transform import ulid_now

MAX_BYTES = 64 * 1024
MAX_ID_LENGTH = 128


@dataclass(frozen=True, slots=True)
class CloudEvent:
    """One event, with the topic that it travels on."""

    topic: str
    data: Mapping[str, Any]
    source: str
    subject: str | None = None
    id: str = field(default_factory=ulid_now)
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    remote: bool = False
    """Whether it came from the broker, in which case `data` is unchecked input."""

    def encode(self) -> bytes:
        """Return the MQTT payload."""
        envelope = {
            "specversion": "1.0",
            "type": self.topic.replace("/", "."),
            "source": self.source,
            "id": self.id,
            "time": self.time,
            "data": self.data,
        }
        if self.subject:
            envelope["subject"] = self.subject
        return orjson.dumps(envelope, option=orjson.OPT_UTC_Z)

    @classmethod
    def decode(cls, topic: str, payload: bytes | bytearray | str) -> CloudEvent:
        """Read an MQTT payload. A ValueError names the fault without quoting it."""
        if len(payload) > MAX_BYTES:
            raise ValueError(f"larger than {MAX_BYTES // 1024} KiB")
        envelope = orjson.loads(payload)
        if not isinstance(envelope, dict) or envelope.get("specversion") != "1.0":
            raise ValueError('not a CloudEvent with specversion "1.0"')
        for name in ("id", "source"):
            value = envelope.get(name)
            if not isinstance(value, str) or not 0 < len(value) <= MAX_ID_LENGTH:
                raise ValueError(f"{name} must be 1 to {MAX_ID_LENGTH} characters")
        if not isinstance(data := envelope.get("data") or {}, dict):
            raise ValueError("data must be an object")
        subject = envelope.get("subject")
        return cls(
            topic,
            data,
            source=envelope["source"],
            subject=subject if isinstance(subject, str) else None,
            id=envelope["id"],
            remote=True,
        )
