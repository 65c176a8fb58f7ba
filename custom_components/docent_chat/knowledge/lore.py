"""Lore as JSON Lines: one reviewed entry a line."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from io import BytesIO
from typing import Any

import orjson

from ..text import tidy

MAX_BYTES = 64 * 2**20
MAX_ENTRIES = 200_000
MAX_TEXT = 20_000
MAX_ID = 200
MAX_KEYWORDS = 60

_REVIEWED = {
    "accepted": True,
    "candidate": False,
    "rejected": False,
    "suppressed": False,
}


class Lane(StrEnum):
    """How far an entry can be trusted. A prompt keeps the lanes apart."""

    CANON = "canon"
    COMMUNITY = "community"
    KNOWLEDGE = "knowledge"
    """Added by an admin while the bot runs."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing that a bot knows."""

    id: str | int
    text: str = field(repr=False)
    lane: Lane = Lane.CANON
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Lore:
    """A file's entries, and how many more have not passed review."""

    entries: list[Entry]
    unreviewed: int


class LoreError(ValueError):
    """A line cannot be used, so none of the file is."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line
        self.cause = cause


def read_lore(data: bytes) -> Lore:
    """Return a whole file, or raise LoreError. This blocks."""
    if len(data) > MAX_BYTES:
        raise LoreError(1, f"the file is larger than {MAX_BYTES // 2**20} MiB")
    entries, lines, unreviewed = [], dict[str, int](), 0
    for number, line in enumerate(
        BytesIO(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")), 1
    ):
        try:
            if (record := _record(line)) is None:
                continue
            entry = read_entry(record)
            reviewed = _choice(record, "status", _REVIEWED, "accepted")
        except ValueError as err:
            raise LoreError(number, str(err)) from err
        if (first := lines.setdefault(str(entry.id), number)) != number:
            raise LoreError(number, f"the id {entry.id} is already on line {first}")
        if len(lines) > MAX_ENTRIES:
            raise LoreError(number, f"more than {MAX_ENTRIES:,} entries")
        if reviewed:
            entries.append(entry)
        else:
            unreviewed += 1
    return Lore(entries, unreviewed)


def read_entry(record: Mapping[str, Any]) -> Entry:
    """Return one record's entry, or raise ValueError with the cause."""
    key, text = record.get("id"), record.get("text")
    if type(key) not in (str, int) or not 0 < len(str(key).strip()) <= MAX_ID:
        raise ValueError(f'"id" must be text of 1 to {MAX_ID} characters')
    if not isinstance(text, str) or not 0 < len(text := tidy(text)) <= MAX_TEXT:
        raise ValueError(f'"text" must be text of 1 to {MAX_TEXT:,} characters')
    keywords = record.get("keywords") or []
    if not (
        isinstance(keywords, list)
        and len(keywords) <= MAX_KEYWORDS
        and all(isinstance(word, str) and len(word) <= MAX_ID for word in keywords)
    ):
        raise ValueError(f'"keywords" must be a list of at most {MAX_KEYWORDS} words')
    lanes = {lane.value: lane for lane in (Lane.CANON, Lane.COMMUNITY)}
    lane = _choice(record, "lane", lanes, Lane.CANON)
    return Entry(record["id"], text, lane, tuple(map(tidy, keywords)))


def _record(line: bytes) -> dict[str, Any] | None:
    try:
        if not (text := line.decode("utf-8-sig").strip()):
            return None
        record = orjson.loads(text)
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text; save the file as UTF-8") from None
    except orjson.JSONDecodeError as err:
        cause = f"not one whole JSON object ({err.msg} at column {err.colno})"
        raise ValueError(cause) from None
    if not isinstance(record, dict):
        raise ValueError('each line must be one object, like {"id": "a", "text": "b"}')
    return record


def _choice[T](
    record: Mapping[str, Any], name: str, choices: Mapping[str, T], usual: str
) -> T:
    if (chosen := str(record.get(name, usual)).strip().lower()) not in choices:
        raise ValueError(f'"{name}" must be one of: {", ".join(choices)}')
    return choices[chosen]
