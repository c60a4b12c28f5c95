"""Each service killed, and frozen, under load."""

import time

from bench.faults import load
from bench.faults.rows import judged
from firsthand.home import AUTHORITY, GATE, GATEWAY, INDEXER, socket_path
from firsthand.process import watchdog
from firsthand.process.launch import listening
from tests.harness import eventually

OWN_DOMAINS = {
    INDEXER: ("code", "cypher", "rooms"),
    AUTHORITY: ("remember", "episodes", "recall"),
    GATE: ("recall",),
    GATEWAY: load.DOMAINS,
}
KILLS = 3
LIFE_SECONDS = 3
# Longer than the deadline of any call in the load.
FROZEN_SECONDS = max(action.deadline for action in load.ACTIONS) + 2


def killed(service, site):
    with load.specialists(site) as calls:
        for _ in range(KILLS):
            time.sleep(LIFE_SECONDS)
            eventually(lambda: listening(socket_path(site.home, service)))
            site.installation.kill(service)
        time.sleep(LIFE_SECONDS)
    yield judged(site, f"{service} killed {KILLS} times", calls, OWN_DOMAINS[service])


def frozen(service, site):
    process = site.service(service)
    with load.specialists(site) as calls:
        time.sleep(1)
        process.suspend()
        try:
            time.sleep(FROZEN_SECONDS)
        finally:
            process.resume()
        time.sleep(1)
    yield judged(site, f"{service} frozen for {FROZEN_SECONDS:g} s", calls, OWN_DOMAINS[service])


def frozen_for_good(site):
    process, started = site.service(AUTHORITY), time.monotonic()
    with load.specialists(site) as calls:
        process.suspend()
        silence = watchdog.CHECK_SECONDS * watchdog.MISSED_CHECKS
        eventually(lambda: site.service(AUTHORITY) not in (None, process), silence * 2)
        replaced = f"replaced after {time.monotonic() - started:.0f} s"
        time.sleep(LIFE_SECONDS)
    yield judged(site, f"{AUTHORITY} frozen for good", calls, OWN_DOMAINS[AUTHORITY], replaced)
