"""The times of one size."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
import time

from ..speed.report import median


@dataclass
class Stopwatch:
    """Keeps each feature's median, in milliseconds."""

    large: bool
    times: dict[str, float] = field(default_factory=dict)

    def pick[T](self, small: T, large: T) -> T:
        """Return the input for this size."""
        return large if self.large else small

    async def async_time[T](
        self, name: str, use: Callable[[], Awaitable[T]], repeats: int = 3
    ) -> T:
        """Use a feature a few times, and return its last result."""
        times = []
        for _ in range(repeats):
            began = time.perf_counter()
            result = await use()
            times.append(1000 * (time.perf_counter() - began))
        self.times[name] = median(times)
        return result
