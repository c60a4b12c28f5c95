"""Decides who a caller from the network is, and whether they may make a call."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import structlog

from firsthand import config
from firsthand import home as homes
from firsthand.errors import Denied, FirsthandError, Unauthenticated
from firsthand.messages.common import Caller, Role
from firsthand.messages.team import (
    AuditEntry,
    AuthenticateRequest,
    AuthenticateResponse,
    TeamService,
)
from firsthand.rpc import context
from firsthand.rpc.connection import Peer
from firsthand.rpc.context import Principal
from firsthand.rpc.methods import Download, Method, Request, Response, Transport, Unary, Upload
from firsthand_gateway.team.rates import Crowd, Rate, too_many

RANKS: dict[str, int] = {Role.READER: 1, Role.WRITER: 2, Role.ADMIN: 3}
# How long the authority's word on a token holds, and so how long one outlives its removal on
# another server's port, or after a command on the server itself.
BELIEVED_SECONDS = 1.0
# Refusals beyond these are only in the port's own log, so that nobody can flood the audit log.
AUDITED_PER_MINUTE = 20

log = structlog.get_logger()


@dataclass(frozen=True)
class _Heard:
    answer: AuthenticateResponse
    at: float


class Admission:
    def __init__(self, home: Path, clock: Callable[[], float] = time.monotonic) -> None:
        settings = config.team(home)
        self.peers = {name: Peer(home, name) for name in homes.REMOTE}
        self._clock = clock
        self._requests = Rate(settings.requests_per_minute, clock)
        self._failures = Rate(settings.failures_per_minute, clock)
        self._audited = Rate(AUDITED_PER_MINUTE, clock)
        self._crowd = Crowd()
        # Only tokens that the team gave out, so strangers cannot make it grow.
        self._heard: dict[bytes, _Heard] = {}
        self._reported: set[str] = set()

    def identify(self, token: str, address: str) -> Principal:
        """A token that has been seen here is no guess, so failures beside it do not lock it out."""
        key = hashlib.sha256(token.encode(errors="replace")).digest()
        if (heard := self._heard.get(key)) is None:
            with self._attempt(address, "an unknown token" if token else "no token"):
                heard = self._ask(key, token)
        elif self._clock() - heard.at > BELIEVED_SECONDS:
            heard = self._ask(key, token)
        found = heard.answer
        # An ended token must not use up what its member's others may do.
        if wait := self._requests.take(found.member if found.role else found.digest):
            raise too_many(f"requests by {found.member}", wait)
        if not found.role:
            # A removed member's outbox goes on trying, and once says all there is to say.
            if found.digest not in self._reported:
                self._reported.add(found.digest)
                self._audit(found.member, f"an ended token, from {address}")
            raise Unauthenticated(
                "This token no longer works: its member was removed, or it was revoked or rotated.",
                "Ask an admin for an invitation, or run `firsthand leave`.",
                reason="TOKEN_ENDED",
            )
        return Principal(found.member, found.role, found.machine, found.digest)

    @contextmanager
    def admitted(self, method: Method[Any, Any], token: str, address: str) -> Iterator[None]:
        """Calls that the block makes are the token's member's."""
        if method.role == Role.INVITED:
            with self._crowd.place(f"@{address}"), self._attempt(address, "a bad invitation"):
                yield
            return
        principal = self.identify(token, address)
        if method.role not in RANKS or RANKS[method.role] > RANKS[principal.role]:
            self._audit(principal.member, method.name)
            raise _denied(method, principal)
        before = context.current()
        context.CURRENT.set(replace(before, principal=principal))
        try:
            with self._crowd.place(principal.member):
                yield
        finally:
            context.CURRENT.set(before)
            if method.service == TeamService.join.service:
                self._doubt()

    def as_holder(self, token: str, address: str) -> Transport:
        """For a front end in this process, such as HTTP: each call is admitted and then sent."""
        return _Holder(self, token, address)

    def _ask(self, key: bytes, token: str) -> _Heard:
        asked_at, found = self._clock(), AuthenticateResponse()
        if token:
            request = AuthenticateRequest(token=token)
            found = self.peers[homes.AUTHORITY].call(TeamService.authenticate, request)
        if not found.member:
            self._heard.pop(key, None)
            raise Unauthenticated(
                "This team does not know that token." if token else "The call has no token.",
                "Ask an admin for an invitation, and run `firsthand join` with it.",
                reason="BAD_TOKEN",
            )
        heard = self._heard[key] = _Heard(found, asked_at)
        return heard

    def _doubt(self) -> None:
        """A change to the team that came through this port holds here at once."""
        for key, heard in list(self._heard.items()):
            self._heard[key] = replace(heard, at=heard.at - BELIEVED_SECONDS)

    @contextmanager
    def _attempt(self, address: str, what: str) -> Iterator[None]:
        if wait := self._failures.take(address):
            raise too_many("failed attempts from this address", wait)
        try:
            yield
        except Unauthenticated:
            self._audit("", f"{what}, from {address}")
            raise
        except FirsthandError:
            self._failures.give_back(address)
            raise
        self._failures.give_back(address)

    def _audit(self, member: str, detail: str) -> None:
        log.warning("refused", member=member, detail=detail)
        if not self._audited.take(member):
            with suppress(FirsthandError):
                entry = AuditEntry(member=member, detail=detail)
                self.peers[homes.AUTHORITY].call(TeamService.record_refusal, entry)


def signed(request: Request) -> Request:
    """The request in the name of the admitted member, whoever it claimed to be from.

    The authority goes by the principal alone. But if a service in between lost that, a request
    that still named the owner would be taken for the owner's.
    """
    message: Any = request
    if (principal := context.current().principal) and hasattr(message, "caller"):
        caller = message.caller or Caller()
        caller = replace(caller, user=principal.member, machine=principal.machine)
        request = replace(message, caller=caller)
    return request


def _denied(method: Method[Any, Any], principal: Principal) -> Denied:
    if method.role not in RANKS:
        return Denied(f"No member may call {method.name}.", reason="NOT_FOR_MEMBERS")
    return Denied(
        f"`{method.word}` needs the role {method.role}, and {principal.member} has the role "
        f"{principal.role}.",
        "An admin can change that with `firsthand member grant`.",
        reason="ROLE_TOO_LOW",
    )


@dataclass(frozen=True, repr=False)
class _Holder(Transport):
    admission: Admission
    token: str
    address: str

    def call(
        self, method: Unary[Request, Response], request: Request, timeout: float | None = None
    ) -> Response:
        with self.admission.admitted(method, self.token, self.address):
            return self._peer(method).call(method, signed(request), timeout)

    def download(
        self, method: Download[Request, Response], request: Request, timeout: float | None = None
    ) -> Iterator[Response]:
        with self.admission.admitted(method, self.token, self.address):
            yield from self._peer(method).download(method, signed(request), timeout)

    def upload(
        self,
        method: Upload[Request, Response],
        parts: Iterable[Request],
        timeout: float | None = None,
    ) -> Response:
        with self.admission.admitted(method, self.token, self.address):
            return self._peer(method).upload(method, parts, timeout)

    def _peer(self, method: Method[Any, Any]) -> Peer:
        return self.admission.peers[method.served_by or homes.AUTHORITY]
