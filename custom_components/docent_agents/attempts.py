"""Get one reply: wait out rate limits, and turn to the fallback model."""

from asyncio import CancelledError, sleep
from collections.abc import Callable
from dataclasses import dataclass, replace

from custom_components.docent.ask import Failure, Picture, Urgency
from custom_components.docent.ask.screening import strip_thinking

from .account import Account
from .errors import AgentError, Reason
from .messages import Reply, Request, Stop, Tokens, UserMessage

RATE_LIMIT_WAITS = (15.0, 30.0)
TOKEN_BYTES = 4
PICTURE_TOKENS = 1500


@dataclass(slots=True)
class Attempts:
    """The requests of one turn."""

    account: Account
    model: str
    fallback: str | None
    urgency: Urgency
    deadline: float

    async def async_reply(
        self, request: Request, new_reply: Callable[[], Reply]
    ) -> Reply:
        """Return a finished reply. One that has begun is never asked for again."""
        waits = list(RATE_LIMIT_WAITS)
        while True:
            reply = new_reply()
            try:
                await self._async_try(replace(request, model=self.model), reply)
            except AgentError as err:
                if reply.begun or not await self._async_recover(err, waits):
                    raise
            else:
                # Signed thinking ties the rest of the turn to this model.
                self.fallback = None
                return reply

    async def async_draw(self, prompt: str, references: list[Picture]) -> Picture:
        """Return a new image."""
        waits = list(RATE_LIMIT_WAITS)
        while True:
            try:
                async with self.account.async_request(
                    self.model, tokens := Tokens(), self.urgency, self.deadline
                ):
                    return await self.account.provider.async_draw(
                        self.model, prompt, references, tokens
                    )
            except AgentError as err:
                if not await self._async_recover(err, waits):
                    raise

    async def _async_recover(self, error: AgentError, waits: list[float]) -> bool:
        """Get ready for another attempt, if there may be one."""
        left = self.deadline - self.account.hass.loop.time()
        limited = error.failure is Failure.RATE_LIMIT
        if self.fallback and left > 0 and (limited or error.failure is Failure.TIMEOUT):
            self.model, self.fallback = self.fallback, None
            return True
        if not limited or not waits:
            return False
        usual = waits.pop(0)
        if (wait := usual if error.retry_after is None else error.retry_after) >= left:
            return False
        await sleep(wait)
        return True

    async def _async_try(self, request: Request, reply: Reply) -> None:
        loop = self.account.hass.loop
        async with self.account.async_request(
            request.model, reply.tokens, self.urgency, self.deadline
        ) as timeout:

            def give_way() -> None:
                if not reply.begun and not timeout.expired():
                    timeout.reschedule(loop.time())

            # A silent model has to leave its fallback some of the time.
            halfway = (loop.time() + self.deadline) / 2
            timer = loop.call_at(halfway, give_way) if self.fallback else None
            abandoned = False
            try:
                await self.account.provider.async_reply(request, reply)
            except CancelledError:
                abandoned = True
                raise
            finally:
                if timer:
                    timer.cancel()
                if abandoned or reply.begun or reply.stop:
                    reply.tokens.unreported = _unreported(request, reply)
            check_reply(request, reply)


def _unreported(request: Request, reply: Reply) -> int:
    """Estimate a request's cost where the stream ended before the provider's count."""
    tokens, missing = reply.tokens, 0
    if not tokens.input:
        sent = [request.system, *map(str, request.tools)]
        for message in request.messages:
            sent.append(message.text)
            if isinstance(message, UserMessage):
                missing += PICTURE_TOKENS * len(message.pictures)
            else:
                sent += (outcome.json for outcome in message.outcomes)
        missing += _estimate("".join(sent))
    if reply.stop is None or not tokens.output:
        written = reply.text + "".join(str(call.arguments) for call in reply.calls)
        missing += max(0, _estimate(written) - tokens.output)
    return missing


def _estimate(text: str) -> int:
    return len(text.encode(errors="replace")) // TOKEN_BYTES


def check_reply(request: Request, reply: Reply) -> None:
    """Raise unless a reply can be used."""
    if reply.stop is None:
        raise AgentError(Failure.NETWORK)
    if reply.stop is Stop.REFUSED:
        raise AgentError(Failure.REFUSED)
    if reply.calls or strip_thinking(reply.text) or reply.stop is Stop.PAUSED:
        return
    if reply.stop is Stop.CUT_OFF:
        raise AgentError(Failure.EMPTY, Reason.CUT_OFF)
    # After its tools have run, a model may have nothing to add.
    if not getattr(request.messages[-1], "outcomes", None):
        raise AgentError(Failure.EMPTY)
