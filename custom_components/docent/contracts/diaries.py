"""Visitors' diaries, as `docent_venue` offers them to chat."""

from typing import Protocol

from . import Contract

CODE_PATTERN = r"[0-9A-Z]{5}-[0-9A-Z]{5}"
"""How a tablet shows a code. `redeem` ignores case, spaces and the hyphen."""


class Diaries(Protocol):
    """Offered only while the admin lets visitors collect their diary by chat."""

    def redeem(self, code: str) -> str | None:
        """Return the diary that a code stands for, once. Callers limit the rate."""


DIARIES: Contract[Diaries] = Contract("diaries")
