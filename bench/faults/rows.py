"""Judges what a fault cost, as a row of the table."""

import time
from collections import Counter
from dataclasses import dataclass

from bench.faults import load

HEADER = (
    "| Fault | Calls | Only its own domain | By the deadline | Writes lost | Seen |\n"
    "|---|---:|---|---|---|---|"
)
RECOVERY_SECONDS = 30
# Whatever the fault, an error must name its cause and an answer must be right.
NEVER = ("INTERNAL", load.WRONG)


@dataclass(frozen=True)
class Row:
    fault: str
    calls: int = 0
    contained: bool = True
    late: int = 0
    lost: int = 0
    writes: int = 0
    seen: str = ""

    @property
    def passed(self):
        return self.contained and not self.late and not self.lost

    def __str__(self):
        judged = (
            f"{self.calls:,}",
            "yes" if self.contained else "**no**",
            f"**{self.late} late**" if self.late else "yes",
            f"{self.lost} of {self.writes:,}",
        )
        return f"| {' | '.join((self.fault, *(judged if self.calls else [''] * 4), self.seen))} |"


def judged(site, fault, calls, own, *notes, if_none="no call failed"):
    """`own` are the domains that may fail during the fault. After it, none may."""
    failures = Counter((call.domain, call.failure) for call in calls if call.failure)
    spread = any(domain not in own or failure in NEVER for domain, failure in failures)
    seen = [*notes, _listed(failures) or if_none]
    if elsewhere := [call for call in calls if call.domain not in own]:
        slowest = max(elsewhere, key=lambda call: call.seconds)
        seen.append(f"slowest{' elsewhere' if own else ''}: {_timed(slowest)}")
    seen += [f"late: {_timed(call)}" for call in calls if call.late]
    if broken := _still_broken(site):
        seen.append(f"not recovered: {broken}")
    return Row(
        fault,
        calls=len(calls),
        contained=not (spread or broken),
        late=sum(call.late for call in calls),
        lost=len(site.lost()),
        writes=len(site.remembered | site.posted),
        seen="; ".join(seen),
    )


def _timed(call):
    return f"{call.domain}, {call.seconds:.1f} s"


def _listed(failures):
    return ", ".join(f"{count} {domain} `{why}`" for (domain, why), count in failures.items())


def _still_broken(site):
    deadline = time.monotonic() + RECOVERY_SECONDS
    while failed := [call for call in load.each_once(site) if call.failure]:
        if time.monotonic() > deadline:
            break
        time.sleep(1)
    return _listed(Counter((call.domain, call.failure) for call in failed))
