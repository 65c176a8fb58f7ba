"""Compare what was said with what the rooms, the model and the files received."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
import json
from pathlib import Path
import re
from typing import Any

from ...cli import CommandError

_TAG = re.compile(r"\[m(\d+)\]")
# Shorter lines, such as a greeting, could be in a file for other reasons.
_TELLING = 6


@dataclass(frozen=True)
class Line:
    """One message. Its tag shows wherever it ends up."""

    number: int
    room: str
    user: str
    text: str

    @property
    def message(self) -> str:
        """Return what is said."""
        return f"헤이봇 [m{self.number}] {self.text}"


@dataclass(frozen=True)
class Report:
    """The outcome. Every figure from `doubled` on must be 0."""

    lines: int
    replies: int
    traced: Mapping[str, int]
    prompts: int
    prompts_with_history: int
    missed_in_reported_gaps: int
    doubled: int
    wrong_room: int
    unaccounted: int
    """Lines without an ended trace, and replies that disagree with the traces."""
    foreign_words_in_prompts: int
    words_in_recorder_or_log: int
    errors_in_log: int

    @property
    def kept(self) -> bool:
        """Return whether every promise held."""
        return bool(self.replies) and not (
            self.doubled
            or self.wrong_room
            or self.unaccounted
            or self.foreign_words_in_prompts
            or self.words_in_recorder_or_log
            or self.errors_in_log
        )


class Audit:
    """Gathers traces and prompts as the run goes, since only the latest are kept."""

    def __init__(self, lines: Sequence[Line], references: Mapping[str, str]) -> None:
        self._lines = lines
        self._references = references
        self._traces: dict[str, Mapping[str, Any]] = {}
        self._prompts: dict[int, set[int]] = {}

    def note_traces(self, traces: Iterable[Mapping[str, Any]]) -> None:
        """Keep the latest state of each question's trace."""
        self._traces |= {t["id"]: t for t in traces if t["kind"] == "question"}

    def note_prompts(self, requests: Iterable[Any]) -> None:
        """Keep which lines each prompt held, by the line that it asked about."""
        for request in requests:
            if asked := _tags(json.dumps(request["messages"][-1])):
                found = self._prompts.setdefault(asked[-1], set())
                found.update(_tags(json.dumps(request)))

    def report(
        self, sent: Iterable[Mapping[str, Any]], config: Path, gap_reported: bool
    ) -> Report:
        """Return the outcome, once Home Assistant has stopped."""
        lines = self._lines
        replies = [(n, reply["room"]) for reply in sent for n in _tags(reply["text"])]
        said = Counter(line.room for line in lines)
        shown = Counter(room for _, room in replies)
        untraced = mismatched = 0
        for room, reference in self._references.items():
            reasons = Counter(
                t["reason"] for t in self._traces.values() if t["room"] == reference
            )
            untraced += max(said[room] - reasons.total(), 0)
            surplus = shown[room] - reasons["confirmed"]
            mismatched += reasons[None] + max(
                -surplus, surplus - reasons["unconfirmed"], 0
            )
        recorded = _read(config.glob("home-assistant_v2.db*"))
        logged = _read([*config.glob("*.log*"), config / "rehearsal" / "core.log"])
        if "kakaotalk_bot" not in recorded:
            raise CommandError("the recorder holds nothing of the bot to search")
        kept = recorded + logged
        return Report(
            lines=len(lines),
            replies=len(replies),
            traced=dict(Counter(str(t["reason"]) for t in self._traces.values())),
            prompts=len(self._prompts),
            prompts_with_history=sum(len(held) > 1 for held in self._prompts.values()),
            missed_in_reported_gaps=untraced if gap_reported else 0,
            doubled=len(replies) - len({number for number, _ in replies}),
            wrong_room=sum(lines[number].room != room for number, room in replies),
            unaccounted=mismatched + (0 if gap_reported else untraced),
            foreign_words_in_prompts=sum(
                (lines[n].room, lines[n].user) != (lines[asked].room, lines[asked].user)
                for asked, held in self._prompts.items()
                for n in held
            ),
            words_in_recorder_or_log=len(_tags(kept))
            + sum(len(line.text) >= _TELLING and line.text in kept for line in lines),
            errors_in_log=len(re.findall(r" ERROR .*docent_(?:chat|kakao)", logged)),
        )


def _tags(text: str) -> list[int]:
    return [int(number) for number in _TAG.findall(text)]


def _read(paths: Iterable[Path]) -> str:
    return "".join(path.read_text(errors="replace") for path in paths)
