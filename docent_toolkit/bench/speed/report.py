"""Figures, their goals, and how they are printed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
import json
import math
import os
import platform
import sys


def percentile(values: Iterable[float], rank: float) -> float:
    """Return the nearest-rank percentile."""
    ordered = sorted(values)
    return ordered[math.ceil(rank / 100 * len(ordered)) - 1]


def median(values: Iterable[float]) -> float:
    """Return the 50th percentile."""
    return percentile(values, 50)


@dataclass(frozen=True)
class Row:
    """One measure, whose name ends in its unit."""

    measure: str
    docent: float
    peer: float | None = None
    goal: float | None = None
    """The bound on Docent's figure, in the same unit."""
    more_is_better: bool = False

    @property
    def met(self) -> bool:
        """Return whether the figure is within its goal, if it has one."""
        if self.goal is None:
            return True
        if self.more_is_better:
            return self.docent >= self.goal
        return self.docent <= self.goal


def figure(value: float | None) -> str:
    """Return a number with three digits that matter."""
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def table(head: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table whose columns line up."""
    rows = [head, *lines]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(
        f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |" for row in rows
    )


def comparison(rows: Iterable[Row]) -> str:
    """Return the table of every measure."""
    return table(
        ("Measure", "Docent", "Peer", "Goal", "Met"),
        (
            (
                row.measure,
                *map(figure, (row.docent, row.peer, row.goal)),
                "" if row.goal is None else "yes" if row.met else "no",
            )
            for row in rows
        ),
    )


def goals_as_json(rows: Iterable[Row]) -> str:
    """Return the measures that have a goal."""
    return json.dumps(
        [
            {
                "measure": row.measure,
                "docent": round(row.docent, 3),
                "peer": row.peer and round(row.peer, 3),
                "goal": round(row.goal, 3),
                "met": row.met,
            }
            for row in rows
            if row.goal is not None
        ],
        indent=2,
    )


def tell(step: str) -> None:
    """Say what is being measured and how busy the machine is, beside the results."""
    print(f"{step} (load {os.getloadavg()[0]:.1f})", file=sys.stderr, flush=True)


def machine() -> str:
    """Return what the figures were measured on."""
    return (
        f"{os.process_cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}. The model is scripted."
    )
