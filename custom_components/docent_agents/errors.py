"""Why a request failed."""

from email.utils import parsedate_to_datetime
from enum import StrEnum
import math

from custom_components.docent.ask import AskError, Failure
from homeassistant.util import dt as dt_util

from .const import DOMAIN


class Reason(StrEnum):
    """A cause that is worth its own message, beyond the failure's type."""

    ATTACHMENT = "attachment"
    BUDGET = "budget"
    CUT_OFF = "cut_off"
    DOWNLOAD = "download"
    MODEL_GONE = "model_gone"
    NO_REFERENCES = "no_references"
    NO_VIDEO = "no_video"
    STRUCTURE = "structure"


class AgentError(AskError):
    """A typed failure. The provider's words can quote people, and stay in its cause."""

    def __init__(
        self,
        failure: Failure,
        reason: Reason | None = None,
        *,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(failure)
        self.translation_domain = DOMAIN
        self.translation_key = reason or failure
        self.reason = reason
        self.retry_after = retry_after


def seconds_to_wait(retry_after: str | None) -> float | None:
    """Read a Retry-After header, which holds seconds or a date (RFC 9110, 10.2.3)."""
    if not retry_after:
        return None
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = (
                parsedate_to_datetime(retry_after) - dt_util.utcnow()
            ).total_seconds()
        except TypeError, ValueError:
            return None
    return max(0.0, seconds) if math.isfinite(seconds) else None
