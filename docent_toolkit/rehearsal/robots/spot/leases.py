"""Spot's lease service."""

from collections.abc import Callable
import secrets
from typing import Any

from bosdyn.api import lease_pb2 as pb

STALE_AFTER = 4.0
_USE = pb.LeaseUseResult


class Leases:
    """One owner of the body at a time. The newest sequence wins."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._newest = pb.Lease(
            resource="body", epoch=secrets.token_hex(8), sequence=[0]
        )
        self.owner = ""
        self._retained = clock()

    def grant(self, client: str) -> Any:
        """Give the lease to a client, whoever has it."""
        self._newest.sequence[:] = [self._newest.sequence[0] + 1]
        self.owner, self._retained = client, self._clock()
        return self._newest

    def use(self, lease: Any, *, newest: bool = True) -> Any:
        """Judge the lease on a request."""
        status = _USE.STATUS_OK
        if not lease.sequence:
            status = _USE.STATUS_INVALID_LEASE
        elif lease.epoch != self._newest.epoch:
            status = _USE.STATUS_WRONG_EPOCH
        elif lease.sequence[0] != self._newest.sequence[0] or (
            newest and list(lease.sequence) < list(self._newest.sequence)
        ):
            status = _USE.STATUS_OLDER
        elif not self.owner:
            status = _USE.STATUS_REVOKED
        else:
            self._retained = self._clock()
            if newest:
                self._newest.CopyFrom(lease)
        return _USE(
            status=status,
            owner=pb.LeaseOwner(client_name=self.owner),
            attempted_lease=lease,
            latest_known_lease=self._newest,
        )

    def acquire_lease(self, request: Any) -> Any:
        """Grant a lease that is free or stale."""
        answer = pb.AcquireLeaseResponse
        if self.owner and self._clock() - self._retained < STALE_AFTER:
            return answer(status=answer.STATUS_RESOURCE_ALREADY_CLAIMED)
        return answer(
            status=answer.STATUS_OK, lease=self.grant(request.header.client_name)
        )

    def take_lease(self, request: Any) -> Any:
        """Grant the lease by force."""
        answer = pb.TakeLeaseResponse
        return answer(
            status=answer.STATUS_OK, lease=self.grant(request.header.client_name)
        )

    def retain_lease(self, request: Any) -> Any:
        """Keep a lease fresh."""
        result = self.use(request.lease, newest=False)
        return pb.RetainLeaseResponse(lease_use_result=result)

    def return_lease(self, request: Any) -> Any:
        """Free the lease."""
        answer = pb.ReturnLeaseResponse
        if self.use(request.lease, newest=False).status != _USE.STATUS_OK:
            return answer(status=answer.STATUS_NOT_ACTIVE_LEASE)
        self.owner = ""
        return answer(status=answer.STATUS_OK)

    def list_leases(self, request: Any) -> Any:
        """Say who has the lease."""
        body = pb.LeaseResource(
            resource="body",
            lease=self._newest,
            lease_owner=pb.LeaseOwner(client_name=self.owner),
        )
        return pb.ListLeasesResponse(resources=[body])
