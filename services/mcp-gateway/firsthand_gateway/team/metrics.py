"""What a team's server tells its monitors. Nothing here names a member or holds their text."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand.messages.lifecycle import DescribeRequest, LifecycleService, ServiceState
from firsthand.messages.team import GetMembershipRequest, MembershipService
from firsthand.rpc.methods import Method, Transport
from firsthand_gateway.service.joins.status import describe
from firsthand_gateway.team.admission import Admission

SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
# The authority's facts, for the token that asks.
COUNTS = {
    "memories": "Memories that this token may read.",
    "episodes": "Episodes that this token may read.",
    "pending": "Those of its episodes that wait for extraction.",
    "failed": "Those of its episodes whose extraction failed.",
}
PROBE_SECONDS = 3.0


class Metered(Admission):
    """Counts and times the calls that it admits or refuses, over gRPC and HTTP alike."""

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._home = home
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._calls = Counter(
            "firsthand_calls", "Calls, by gRPC status.", ("method", "code"), registry=registry
        )
        self._seconds = Histogram(
            "firsthand_call_seconds",
            "The time of calls that succeeded.",
            ("method",),
            buckets=SECONDS,
            registry=registry,
        )
        self.http_refusals = Counter(
            "firsthand_http_refusals", "HTTP requests refused.", ("status",), registry=registry
        )

    @contextmanager
    def admitted(self, method: Method[Any, Any], token: str, address: str) -> Iterator[None]:
        began, code = time.monotonic(), "UNKNOWN"
        try:
            with super().admitted(method, token, address):
                yield
            code = "OK"
            self._seconds.labels(method.word).observe(time.monotonic() - began)
        except FirsthandError as error:
            code = error.code
            raise
        finally:
            self._calls.labels(method.word, code).inc()

    def health(self) -> dict[str, ServiceState]:
        """The authority is asked for one row, since its own status counts the whole store."""
        try:
            request = GetMembershipRequest()
            self.peers[homes.AUTHORITY].call(
                MembershipService.get_membership, request, PROBE_SECONDS
            )
            authority = ServiceState.READY
        except FirsthandError:
            authority = ServiceState.UNREACHABLE
        return {homes.AUTHORITY: authority, homes.GATE: describe(self._home, homes.GATE).state}

    def exposition(self, asker: Transport) -> bytes:
        """In Prometheus's text format."""
        now = CollectorRegistry()
        ready = Gauge("firsthand_ready", "Whether a service answers.", ("service",), registry=now)
        health = self.health()
        for service, state in health.items():
            ready.labels(service).set(state is ServiceState.READY)
        if health[homes.AUTHORITY] is ServiceState.READY:
            facts = asker.call(LifecycleService.describe, DescribeRequest()).facts
            for name, meaning in COUNTS.items() if "memories" in facts else ():
                Gauge(f"firsthand_{name}", meaning, registry=now).set(float(facts.get(name, 0)))
        return generate_latest(self._registry) + generate_latest(now)
