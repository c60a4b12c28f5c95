"""Many agents for a long time, and then none."""

import time
from contextlib import suppress
from statistics import median

import psutil

from bench.faults import load
from bench.faults.rows import Row, judged
from bench.faults.site import resident_megabytes
from firsthand.home import SERVICES

AGENTS = 32
PAUSE_SECONDS = (1, 2)
RUSH_PAUSE_SECONDS = (0.05, 0.15)
PERIODS = 5
READINGS_A_PERIOD = 20
# From the second period, when threads and caches have come to be, to the last. Some growth is
# due: the agents add memories and files throughout.
FLAT_GROWTH = 0.05
SETTLE_SECONDS = 15
IDLE_SECONDS = 30
IDLE_SHARE = 0.01
# The gate puts off its work on new memories while recalls keep coming, and then catches up.
CATCH_UP_SECONDS = 600


def soak(minutes, site):
    yield from _rows(f"for {minutes:g} min", minutes, site, load.ACTIONS, PAUSE_SECONDS)


def rush(minutes, site):
    """Many more calls, and nothing stored: any growth is then a leak, and not a filling cache."""
    reads = [each for each in load.ACTIONS if each.is_right not in load.WRITES]
    yield from _rows(f"only reading, for {minutes:g} min", minutes, site, reads, RUSH_PAUSE_SECONDS)


def _rows(title, minutes, site, actions, pause):
    with load.agents(site, [actions] * AGENTS, pause) as calls:
        periods = [_megabytes(site, minutes * 60 / PERIODS) for _ in range(PERIODS)]
    times = sorted(call.seconds * 1000 for call in calls)
    speed = f"median {times[len(times) // 2]:.0f} ms, p99 {times[len(times) * 99 // 100]:.0f} ms"
    yield judged(site, f"{AGENTS} agents {title}", calls, (), speed)

    time.sleep(SETTLE_SECONDS)
    shares = [_cpu_shares(site)]
    while max(shares[-1].values()) > IDLE_SHARE and len(shares) * IDLE_SECONDS < CATCH_UP_SECONDS:
        shares.append(_cpu_shares(site))
    for name in SERVICES:
        *earlier, idle = (each[name] for each in shares)
        busy = sum(share for share in earlier if share > IDLE_SHARE) * IDLE_SECONDS
        then = f"{busy:.0f} s of CPU to catch up, then" if busy else "then"
        sizes = [period[name] for period in periods]
        growth = sizes[-1] / sizes[1] - 1
        flat = growth <= FLAT_GROWTH
        memory = f"{' → '.join(f'{size:.0f}' for size in sizes)} MB ({growth:+.1%})"
        seen = f"{'' if flat else '**not flat**: '}{memory}; {then} {idle:.2%} of a core"
        yield Row(f"… {name}", contained=flat and idle <= IDLE_SHARE, seen=seen)


def _megabytes(site, seconds):
    """Each service's median, with its workers: those that come and go do not move it."""
    readings = {name: [] for name in SERVICES}
    for _ in range(READINGS_A_PERIOD):
        time.sleep(seconds / READINGS_A_PERIOD)
        for name, sizes in readings.items():
            sizes.append(resident_megabytes(site.processes(name)))
    return {name: median(sizes) for name, sizes in readings.items()}


def _cpu_shares(site):
    before = {name: _cpu_seconds(site, name) for name in SERVICES}
    time.sleep(IDLE_SECONDS)
    return {name: (_cpu_seconds(site, name) - before[name]) / IDLE_SECONDS for name in SERVICES}


def _cpu_seconds(site, name):
    """With that of its workers, living or ended."""
    total = 0
    for process in site.processes(name):
        with suppress(psutil.NoSuchProcess):
            used = process.cpu_times()
            total += used.user + used.system + used.children_user + used.children_system
    return total
