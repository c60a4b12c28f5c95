"""Many agents for a long time, and then none."""

import time
from contextlib import suppress

import psutil

from bench.faults import load
from bench.faults.rows import Row, judged
from bench.faults.site import resident_megabytes
from firsthand.home import SERVICES

AGENTS = 32
PAUSE_SECONDS = (1, 2)
# Memory is first read after this share of the time, when threads and caches have come to be.
WARM_UP = 0.1
SETTLE_SECONDS = 15
IDLE_SECONDS = 30


def soak(minutes, site):
    readings = []
    with load.agents(site, [load.ACTIONS] * AGENTS, PAUSE_SECONDS) as calls:
        for share in (WARM_UP, 0.5 - WARM_UP, 0.5):
            time.sleep(share * minutes * 60)
            readings.append({name: _megabytes(site, name) for name in SERVICES})
    times = sorted(call.seconds * 1000 for call in calls)
    speed = f"median {times[len(times) // 2]:.0f} ms, p99 {times[len(times) * 99 // 100]:.0f} ms"
    yield judged(site, f"{AGENTS} agents for {minutes:g} min", calls, (), speed)

    time.sleep(SETTLE_SECONDS)
    before = {name: _cpu_seconds(site, name) for name in SERVICES}
    time.sleep(IDLE_SECONDS)
    for name in SERVICES:
        idle = (_cpu_seconds(site, name) - before[name]) / IDLE_SECONDS
        memory = " → ".join(reading[name] for reading in readings)
        yield Row(f"… {name}", seen=f"{memory} MB; then idle, {idle:.2%} of a core")


def _megabytes(site, name):
    """The service's own, and apart from it that of its workers, which come and go."""
    processes = site.processes(name)
    own, workers = resident_megabytes(processes[:1]), resident_megabytes(processes[1:])
    return f"{own} (+{workers})" if workers else str(own)


def _cpu_seconds(site, name):
    """With that of its workers, living or ended."""
    total = 0
    for process in site.processes(name):
        with suppress(psutil.NoSuchProcess):
            used = process.cpu_times()
            total += used.user + used.system + used.children_user + used.children_system
    return total
