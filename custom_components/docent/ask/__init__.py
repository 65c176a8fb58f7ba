"""The one way to ask a conversation agent."""

from .question import (
    Answer,
    AskError,
    Call,
    Exchange,
    Failure,
    Picture,
    Question,
    Urgency,
)
from .turn import async_ask

__all__ = [
    "Answer",
    "AskError",
    "Call",
    "Exchange",
    "Failure",
    "Picture",
    "Question",
    "Urgency",
    "async_ask",
]
