"""The commands that one robot has accepted and not yet answered."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
import math
from typing import Any

from custom_components.docent.contracts.fleet import Priority, Status
from custom_components.docent.site.values import Point

from ..capabilities import ALWAYS_RUN, Capability, Params
from ..drivers import Order
from ..pose import wrap
from ..reasons import Reason

MAX_WAITING = 16
MAX_BESIDE = 16
SAME_PLACE = 0.3
SAME_HEADING = 0.3


@dataclass(frozen=True, slots=True)
class Ending:
    """How a job ended."""

    status: Status = Status.DONE
    reason: Reason | None = None
    result: Mapping[str, Any] = field(default_factory=dict)


type Step = Order | Reason | None
"""Carry out an order, be held up for a reason, or rest."""
type Errand[T = Ending] = Generator[Step, None, T]


@dataclass(eq=False)
class Job:
    """An accepted command."""

    id: str
    capability: str
    params: Params
    priority: Priority
    deadline: float
    """When it is dropped unless it has set the robot in motion."""
    place: Point | None = None
    errand: Errand | None = None
    began: float = 0.0
    started_at: float = 0.0
    """`began`, as Unix time."""
    under_way: bool = False
    waiting: Reason | None = None
    waiting_since: float = 0.0
    free_at: float = 0.0
    """When it was last not held up."""
    strays: int = 0
    """How often the robot had to be stopped short of the fence."""

    def repeats(self, other: Job) -> bool:
        """Return whether two jobs ask for nearly the same."""
        a, b = self.params, other.params
        if (self.capability, self.priority, a.name, a.session_id) != (
            other.capability,
            other.priority,
            b.name,
            b.session_id,
        ):
            return False
        if abs(wrap(wrap(a.yaw or 0) - wrap(b.yaw or 0))) > SAME_HEADING:
            return False
        if self.place and other.place:
            return math.dist(self.place, other.place) < SAME_PLACE
        return self.place == other.place


class Queue:
    """Highest priority first, and first in, first out within each.

    A job leaves only through `end`, which is why each has exactly one final answer.
    """

    def __init__(self, on_end: Callable[[Job, Ending], None]) -> None:
        self._on_end = on_end
        self.running: Job | None = None
        self.waiting: list[Job] = []
        self.beside: list[Job] = []
        """Stops and sounds, which wait for nothing."""

    def __bool__(self) -> bool:
        return bool(self.running or self.waiting or self.beside)

    def has_room(self, job: Job) -> bool:
        """Return whether a job can be added."""
        if job.capability == Capability.STOP:
            return True
        if job.capability in ALWAYS_RUN:
            return len(self.beside) < MAX_BESIDE
        # Each priority has its own room, so that a model cannot crowd out a person.
        peers = [other for other in self.waiting if other.priority == job.priority]
        return len(peers) < MAX_WAITING or any(map(job.repeats, peers))

    def add(self, job: Job) -> None:
        """Put a job in its place, and cancel those that it displaces."""
        if job.capability in ALWAYS_RUN:
            if job.capability == Capability.STOP:
                self._make_way_for_stop(job)
            self.beside.append(job)
            return
        if twin := next(filter(job.repeats, self.waiting), None):
            self.waiting.insert(self.waiting.index(twin), job)
            self.end(twin, Ending(Status.CANCELLED, Reason.REPLACED))
        else:
            self.waiting.append(job)
            self.waiting.sort(key=lambda other: -other.priority)
        if self.running and self.running.priority < job.priority:
            self.end(self.running, Ending(Status.CANCELLED, Reason.PREEMPTED))

    def _make_way_for_stop(self, stop: Job) -> None:
        self.flush(
            Ending(Status.CANCELLED, Reason.STOPPED),
            lambda job: job is self.running or job.priority <= stop.priority,
        )
        if len(self.beside) >= 2 * MAX_BESIDE:
            self.end(self.beside[0], Ending(Status.CANCELLED, Reason.REPLACED))

    def current(self, now: float) -> Job | None:
        """Drop what has expired, and return the job whose turn it is."""
        self.flush(
            Ending(Status.EXPIRED, Reason.TOO_LATE),
            lambda job: not job.under_way and now >= job.deadline,
        )
        stopping = any(job.capability == Capability.STOP for job in self.beside)
        if self.running is None and self.waiting and not stopping:
            self.running = self.waiting.pop(0)
        return self.running

    def flush(
        self, ending: Ending, which: Callable[[Job], bool] = lambda _: True
    ) -> None:
        """End the running job and the waiting ones, or some of them."""
        for job in [job for job in (self.running, *self.waiting) if job and which(job)]:
            self.end(job, ending)

    def end(self, job: Job, ending: Ending) -> None:
        """Give a job its final answer."""
        if job is self.running:
            self.running = None
        else:
            (self.beside if job in self.beside else self.waiting).remove(job)
        self._on_end(job, ending)
