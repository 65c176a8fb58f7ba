"""Give any agent's exception a type, without importing its library."""

from collections.abc import Iterator
from http import HTTPStatus

import aiohttp
import httpx2

from .question import AskError, Failure

_BY_STATUS = {
    HTTPStatus.UNAUTHORIZED: Failure.AUTH,
    HTTPStatus.PAYMENT_REQUIRED: Failure.QUOTA,
    HTTPStatus.NOT_FOUND: Failure.UNAVAILABLE,
    HTTPStatus.REQUEST_TIMEOUT: Failure.TIMEOUT,
    HTTPStatus.TOO_MANY_REQUESTS: Failure.RATE_LIMIT,
    HTTPStatus.GATEWAY_TIMEOUT: Failure.TIMEOUT,
}
# Core's agents raise these with no cause behind them.
_BY_TRANSLATION_KEY = {
    "api_refusal": Failure.REFUSED,
    "no_response": Failure.EMPTY,
    "response_context_window_exceeded": Failure.EMPTY,
    "response_max_tokens": Failure.EMPTY,
}
_MAX_CAUSES = 10


def failure_of_status(status: int) -> Failure:
    """Return what an HTTP status means when the provider says no more."""
    for known, failure in _BY_STATUS.items():
        if status == known:
            return failure
    return Failure.REFUSED if 400 <= status < 500 else Failure.SERVER


def failure_of(error: BaseException) -> Failure | None:
    """Return the type of the outermost cause that has one."""
    for cause in _causes(error):
        if isinstance(cause, AskError):
            return cause.failure
        if isinstance(cause, TimeoutError | httpx2.TimeoutException):
            return Failure.TIMEOUT
        if isinstance(
            cause,
            ConnectionError
            | httpx2.TransportError
            | aiohttp.ClientConnectionError
            | aiohttp.ClientPayloadError,
        ):
            return Failure.NETWORK
        # The names that the Anthropic and OpenAI SDKs, aiohttp and Google's SDK use.
        for name in ("status_code", "status", "code"):
            if isinstance(status := vars(cause).get(name), int):
                return failure_of_status(status)
        if failure := _BY_TRANSLATION_KEY.get(getattr(cause, "translation_key", "")):
            return failure
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_MAX_CAUSES):
        if error is None:
            return
        yield error
        error = error.__cause__
