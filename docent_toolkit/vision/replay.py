"""Run recorded MQTT messages through the live tracker."""

from collections.abc import Iterable, Iterator
import gzip
import math
from pathlib import Path
from typing import Any, NamedTuple
import zlib

import orjson
import probatio

from custom_components.docent.contracts.people import Crowd
from custom_components.docent.site.values import number
from custom_components.docent_vision.calibration import Site
from custom_components.docent_vision.tracking.watch import Watch

from ..cli import CommandError

STEP = 0.5
MAX_LINE = 4 * 1024 * 1024


class Message(NamedTuple):
    """One line of a recording."""

    t: float
    topic: str
    payload: Any
    where: str = ""


def read_messages(path: Path) -> Iterator[Message]:
    """Read `{t, topic, payload}` lines, plain or gzipped."""
    line = 0
    try:
        opener = gzip.open if path.suffix == ".gz" else open
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for line, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                if text.strip():
                    yield _message(orjson.loads(text), f"{path}:{line}")
    except (OSError, EOFError, zlib.error) as err:
        raise CommandError(f"{path}: {getattr(err, 'strerror', None) or err}") from err
    except UnicodeDecodeError as err:
        raise CommandError(f"{path}: not UTF-8 text") from err
    except ValueError as err:
        raise CommandError(f"{path}:{line}: {err}") from err


def _message(data: Any, where: str) -> Message:
    try:
        t, topic, payload = number(data["t"]), data["topic"], data["payload"]
        # Recorders such as mosquitto_sub keep the payload as text.
        if isinstance(payload, str) and payload.startswith("{"):
            payload = orjson.loads(payload)
        if isinstance(topic, str):
            return Message(t, topic, payload, where)
    except LookupError, TypeError, probatio.Invalid:
        pass
    raise ValueError('expected {"t": seconds, "topic": text, "payload": ...}')


class _Replay:
    """A recording holds no pictures, so its cameras are taken to be working."""

    def __init__(self, site: Site) -> None:
        self.now = -math.inf
        self.watch = Watch(site, lambda: self.now)

    def instant(self, t: float) -> Crowd:
        self.now = t
        for state in self.watch.coverage.states.values():
            state.listed = state.advanced = t
        self.watch.tick()
        return self.watch.crowd()


def replay(site: Site, messages: Iterable[Message]) -> Iterator[Crowd]:
    """Give the crowd at each multiple of `STEP`, from the messages up to then."""
    run, step = _Replay(site), None
    for message in messages:
        first_after = math.ceil(message.t / STEP)
        step = first_after if step is None else step
        while step < first_after:
            yield run.instant(step * STEP)
            step = step + 1 if run.watch.tracker.figures else first_after
        run.now = max(run.now, message.t)
        try:
            run.watch.hear(message.topic, message.payload)
        except ValueError as err:
            raise CommandError(f"{message.where}: {err}") from err
    if step is not None:
        yield run.instant(step * STEP)
