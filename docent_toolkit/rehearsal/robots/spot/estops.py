"""Spot's software e-stop service."""

from collections.abc import Callable
from dataclasses import dataclass
import secrets
from typing import Any

from bosdyn.api import estop_pb2 as pb

ALL_BITS = 2**64 - 1


@dataclass
class _Registered:
    endpoint: Any
    heard: float
    level: int = pb.ESTOP_LEVEL_CUT
    challenge: int = 0


class Estops:
    """Motor power needs every configured endpoint to be registered and checking in."""

    def __init__(self, clock: Callable[[], float], powered: Callable[[], bool]) -> None:
        self._clock = clock
        self._powered = powered
        self.config = pb.EstopConfig(unique_id=secrets.token_hex(4))
        self._by_role: dict[str, _Registered] = {}

    def level(self, now: float) -> int:
        """Return the strictest level that is in force."""
        levels = [pb.ESTOP_LEVEL_NONE]
        for slot in self.config.endpoints:
            if (known := self._by_role.get(slot.role)) is None:
                return int(pb.ESTOP_LEVEL_CUT)
            levels.append(known.level)
            if now - known.heard > slot.timeout.ToTimedelta().total_seconds():
                levels.append(pb.ESTOP_LEVEL_SETTLE_THEN_CUT)
        return int(min(levels))

    def get_estop_config(self, request: Any) -> Any:
        """Return the configuration."""
        return pb.GetEstopConfigResponse(active_config=self.config)

    def set_estop_config(self, request: Any) -> Any:
        """Replace the configuration, forgetting every registered endpoint."""
        answer = pb.SetEstopConfigResponse
        if request.target_config_id != self.config.unique_id:
            return answer(status=answer.STATUS_INVALID_ID)
        if self._powered():
            return answer(status=answer.STATUS_MOTORS_ON)
        self.config = pb.EstopConfig(
            endpoints=request.config.endpoints, unique_id=secrets.token_hex(4)
        )
        self._by_role.clear()
        return answer(status=answer.STATUS_SUCCESS, active_config=self.config)

    def register_estop_endpoint(self, request: Any) -> Any:
        """Fill a slot."""
        answer, role = pb.RegisterEstopEndpointResponse, request.target_endpoint.role
        if request.target_config_id != self.config.unique_id:
            return answer(status=answer.STATUS_CONFIG_MISMATCH)
        known = self._by_role.get(role)
        if role not in [slot.role for slot in self.config.endpoints] or (
            known and known.endpoint.unique_id != request.target_endpoint.unique_id
        ):
            return answer(status=answer.STATUS_ENDPOINT_MISMATCH)
        request.new_endpoint.unique_id = secrets.token_hex(4)
        self._by_role[role] = _Registered(request.new_endpoint, self._clock())
        return answer(status=answer.STATUS_SUCCESS, new_endpoint=request.new_endpoint)

    def estop_check_in(self, request: Any) -> Any:
        """Take an endpoint's level, if it answers the last challenge."""
        answer = pb.EstopCheckInResponse
        known = self._by_role.get(request.endpoint.role)
        if known is None or known.endpoint.unique_id != request.endpoint.unique_id:
            return answer(status=answer.STATUS_ENDPOINT_UNKNOWN)
        status = answer.STATUS_INCORRECT_CHALLENGE_RESPONSE
        if known.challenge and request.response == known.challenge ^ ALL_BITS:
            status = answer.STATUS_OK
            known.level, known.heard = request.stop_level, self._clock()
        known.level = min(known.level, request.stop_level)
        known.challenge = secrets.randbits(63) + 1
        return answer(status=status, challenge=known.challenge)

    def get_estop_system_status(self, request: Any) -> Any:
        """Return the registered endpoints and the level."""
        endpoints = [
            pb.EstopEndpointWithStatus(endpoint=known.endpoint, stop_level=known.level)
            for known in self._by_role.values()
        ]
        level = self.level(self._clock())
        return pb.GetEstopSystemStatusResponse(
            status=pb.EstopSystemStatus(endpoints=endpoints, stop_level=level)
        )
