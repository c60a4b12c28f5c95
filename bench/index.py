"""The code index's speed and memory, beside codegraph's in the same run.

    pip download --no-deps --no-binary django django==5.2 && tar xf [Dd]jango-5.2.tar.gz
    npm install --global @colbymchenry/codegraph@1.6.1
    python -m bench.index Django-5.2 [--codegraph PROGRAM]
    python -m bench.index Django-5.2/django --scale    # ten copies against one

Both tools work on copies of the repository under a temporary home, with codegraph's usage reports,
update checks and daemon off. The edits are Python, so the repository should have Python files.

cold index        `index` from stopped services and an empty home, beside `codegraph init -y`. On a
                  few files codegraph wins, since the services take longer to start than to index.
first generation  The same until Cypher is ready, which `index` does not wait for.
peak memory       All resident processes until then, sampled twice a second.
defs, callers     200 symbols that have callers, each asked about once through the MCP SDK's client.
                  codegraph's figure is its command's, with its start.
a save            From appending a function to one of 20 random files until `callers` has it,
                  beside `codegraph sync` for the first three.
pause at the swap One client asks without a break. This is the slowest read within half a second
                  of the swap, less the median.
mixed reads       In that run, a count that is neither the old nor the new.

The rows of CPU are means of what the gateway and the indexer used meanwhile. They change less than
times do on a machine with other work.
"""

import argparse
import asyncio
import os
import random
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import psutil

from firsthand import Client
from firsthand.home import GATEWAY, INDEXER, graph_folder
from firsthand.process import launch
from tests.harness import Installation, eventually, installed

EDITS = 20
PEER_RUNS = 3
SYMBOLS = 200
PROBE_CALLS = (10, 20)
# Reads this near the moment at which the pointer changes are those that could meet the swap.
SWAP_WINDOW_SECONDS = 0.5
COPIES = 10
SAMPLE_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 1800
# Left to its defaults, codegraph reports usage, looks for updates and leaves a daemon running.
CODEGRAPH_QUIET = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_INSTALL_REFRESH": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}


@dataclass
class Cost:
    seconds: float = 0.0
    megabytes: float = 0.0


@dataclass(frozen=True)
class Peer:
    cold: Cost
    sync: float
    callers: float


class Read(NamedTuple):
    since_swap: float
    seconds: float
    whole: bool


def timed(action: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def services_cpu(home: Path) -> float:
    """The CPU seconds of a home's gateway and indexer so far, with their workers'."""
    total = 0.0
    for service in filter(None, (launch.running(home, name) for name in (INDEXER, GATEWAY))):
        top = psutil.Process(service.pid)
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
    return total


@contextmanager
def measured(home: Path | None = None) -> Iterator[Cost]:
    """Times the block, and samples the memory of all that it runs and of a home's services."""
    cost, done = Cost(), threading.Event()

    def resident() -> int:
        services = (launch.running(home, name) for name in (INDEXER, GATEWAY) if home)
        tops = [psutil.Process(each.pid) for each in services if each]
        below = (child for top in (psutil.Process(), *tops) for child in top.children(True))
        return sum(process.memory_info().rss for process in {*tops, *below})

    def sample() -> None:
        while not done.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                cost.megabytes = max(cost.megabytes, resident() / 1e6)

    sampler = threading.Thread(target=sample)
    sampler.start()
    started = time.perf_counter()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - started
        done.set()
        sampler.join()


def edited_files(root: Path) -> list[str]:
    files = [each for each in sorted(root.rglob("*.py")) if each.stat().st_size]
    return [str(each.relative_to(root)) for each in random.Random(0).choices(files, k=EDITS)]


def add_function(file: Path, number: int) -> str:
    name = f"benchmark_probe_{number}"
    with file.open("a") as stream:
        stream.write(f"\n\ndef {name}():\n    return {name}()\n")
    return name


def run_peer(program: Path, root: Path, files: Sequence[str]) -> Peer:
    def codegraph(*arguments: str) -> None:
        environment = {**os.environ, **CODEGRAPH_QUIET}
        subprocess.run(
            [program, *arguments], cwd=root, env=environment, check=True, capture_output=True
        )

    with measured() as cold:
        codegraph("init", "-y")
    syncs, queries = [], []
    for number, path in enumerate(files[:PEER_RUNS]):
        name = add_function(root / path, number)
        syncs.append(timed(codegraph, "sync"))
        queries.append(timed(codegraph, "callers", name))
    return Peer(cold, median(syncs), median(queries))


def cold_index(firsthand: Installation, root: Path) -> tuple[Cost, Cost]:
    """From stopped services until `index` returns, and on until the first generation is built."""
    with measured(firsthand.home) as whole:
        with measured(firsthand.home) as queryable:
            status = firsthand.json("index", root)
        eventually((graph_folder(firsthand.home, root) / "current").exists, LONGEST_WAIT_SECONDS)
    print(f"{status['files']:,} files, {status['symbols']:,} symbols, {status['edges']:,} edges")
    return queryable, whole


def save_times(
    client: Client, root: Path, home: Path, files: Sequence[str]
) -> tuple[list[float], float]:
    """From the end of each save to the first answer, which must hold it; and the mean CPU."""
    times, cpu = [], 0.0
    for number, path in enumerate(files):
        cpu -= services_cpu(home)
        name = add_function(root / path, number)
        started = time.perf_counter()
        answer = client.callers(name)
        times.append(time.perf_counter() - started)
        cpu += services_cpu(home)
        if answer.total != 1:
            raise SystemExit(f"The answer after a save of {path} did not hold it.")
        time.sleep(0.5)
    return times, cpu / len(files)


def swap_reads(client: Client, root: Path, home: Path) -> list[Read]:
    """Constant questions, from a save until well after the generation that holds it is in."""
    pointer, done = graph_folder(home, root) / "current", threading.Event()

    def save(calls: int) -> None:
        (root / "draft").write_text("def swap_probe(): ...\n" + "swap_probe()\n" * calls)
        (root / "draft").replace(root / "swap_probe_module.py")

    def read() -> list[Read]:
        reads = []
        while not done.is_set():
            started = time.time()
            answer = client.callers("swap_probe")
            whole = answer.total in PROBE_CALLS and len(answer.results) == answer.total
            reads.append(Read(started, time.time() - started, whole))
        return reads

    save(PROBE_CALLS[0])
    with ThreadPoolExecutor() as pool:
        reader = pool.submit(read)
        try:
            time.sleep(SWAP_WINDOW_SECONDS)
            save(PROBE_CALLS[1])
            # A build that began before the save is followed by another.
            eventually(lambda: is_joined(client), LONGEST_WAIT_SECONDS)
            time.sleep(6 * SWAP_WINDOW_SECONDS)
        finally:
            done.set()
        swapped_at = pointer.stat().st_mtime
        return [each._replace(since_swap=each.since_swap - swapped_at) for each in reader.result()]


def is_joined(client: Client) -> bool:
    time.sleep(4 * SWAP_WINDOW_SECONDS)
    return all(each.generation_state == "ready" for each in client.list_repos().repos)


def longest_pause(reads: Sequence[Read], around: float) -> float:
    """By how much the slowest read near a moment exceeds the usual one."""
    near = (each for each in reads if abs(each.since_swap - around) < SWAP_WINDOW_SECONDS)
    return max(each.seconds for each in near) - median(each.seconds for each in reads)


def called_symbols(client: Client, root: Path) -> list[str]:
    """A sample of definitions that have callers. Each is asked about once, so no cache helps."""
    files = [each for each in sorted(root.rglob("*.py")) if each.stat().st_size]
    random.Random(0).shuffle(files)
    symbols: dict[str, None] = {}
    for file in files:
        calls = client.callees(str(file), limit=5).results
        symbols |= dict.fromkeys(each.symbol for each in calls)
        if len(symbols) >= SYMBOLS:
            break
    return list(symbols)[:SYMBOLS]


async def tool_times(
    firsthand: Installation, root: Path, symbols: Sequence[str]
) -> dict[str, tuple[list[float], float]]:
    """For each tool, its times and its mean CPU."""
    found = {}
    # The other profiles load the gate's models meanwhile, which takes one of two cores.
    async with firsthand.mcp("--profile", "local", cwd=root) as session:
        for tool in ("defs", "callers"):
            times, cpu = [], services_cpu(firsthand.home)
            for symbol in symbols:
                started = time.perf_counter()
                result = await session.call_tool(tool, {"symbol": symbol})
                times.append(time.perf_counter() - started)
                if result.is_error:
                    raise SystemExit(f"{tool} {symbol} failed: {result.content}")
            found[tool] = times, (services_cpu(firsthand.home) - cpu) / len(symbols)
    return found


def row(name: str, ours: float, unit: str, peer: float | None = None, target: str = "") -> None:
    beside = f"{peer:,.1f} {unit} | {ours / peer:.3f}" if peer else " | "
    print(f"| {name} | {ours:,.1f} {unit} | {beside} | {target} |", flush=True)


def compare(source: Path, folder: Path, program: Path | None) -> None:
    root, files = shutil.copytree(source, folder / "ours", symlinks=True), edited_files(source)
    peer = Peer(Cost(), 0, 0)
    if program:
        peer = run_peer(program, shutil.copytree(source, folder / "peer", symlinks=True), files)
    with installed(folder / "home") as firsthand, firsthand.client(root) as client:
        queryable, whole = cold_index(firsthand, root)
        print("| | Firsthand | codegraph | Ratio | Target |\n|---|---|---|---|---|")
        row("cold index", queryable.seconds, "s", peer.cold.seconds, "0.3")
        row("and the first generation", whole.seconds, "s", peer.cold.seconds)
        row("peak memory over both", whole.megabytes, "MB", peer.cold.megabytes, "below 1")
        symbols = called_symbols(client, root)
        for tool, (times, cpu) in asyncio.run(tool_times(firsthand, root, symbols)).items():
            beside = peer.callers * 1e3 if tool == "callers" else None
            row(f"`{tool}` through MCP, median", median(times) * 1e3, "ms", beside, "15 ms")
            row(f"`{tool}`, 95th percentile", quantiles(times, n=20)[-1] * 1e3, "ms")
            row(f"`{tool}`, CPU", cpu * 1e3, "ms")
        saves, cpu = save_times(client, root, firsthand.home, files)
        row("a save is visible, median", median(saves) * 1e3, "ms", peer.sync * 1e3, "0.1; 100 ms")
        row("a save, CPU", cpu * 1e3, "ms")
        row(f"slowest of {len(saves)} saves", max(saves) * 1e3, "ms")
        reads = swap_reads(client, root, firsthand.home)
        usual = median(each.seconds for each in reads)
        row(f"median of {len(reads):,} reads around a build", usual * 1e3, "ms")
        row("longest pause at the swap", longest_pause(reads, 0) * 1e3, "ms", target="12 ms")
        at_rest = reads[-1].since_swap - SWAP_WINDOW_SECONDS
        row("longest pause in as long at rest", longest_pause(reads, at_rest) * 1e3, "ms")
        print(f"| failed or mixed reads | {sum(not each.whole for each in reads)} | | | 0 |")


def scale(source: Path, folder: Path) -> None:
    costs = []
    for copies in (1, COPIES):
        root = folder / f"times-{copies}"
        for number in range(copies):
            shutil.copytree(source, root / f"copy{number}", symlinks=True)
        with installed(folder / f"home-{copies}") as firsthand:
            costs.append(cold_index(firsthand, root))
    (one, one_whole), (ten, ten_whole) = costs
    print(f"| | {COPIES} copies | One copy | Ratio | Target |\n|---|---|---|---|---|")
    row("cold index", ten.seconds, "s", one.seconds, "12")
    row("and the first generation", ten_whole.seconds, "s", one_whole.seconds, "12")
    row("peak memory over both", ten_whole.megabytes, "MB", one_whole.megabytes, "12")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--codegraph", default=shutil.which("codegraph"), help="default: on PATH")
    parser.add_argument("--scale", action="store_true", help="measure ten copies against one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        os.environ["HOME"] = tempfile.mkdtemp(dir=folder)
        if options.scale:
            scale(options.repository, folder)
            return
        program = Path(options.codegraph).absolute() if options.codegraph else None
        if not program:
            print("codegraph is not on the PATH, so there are no ratios.")
        compare(options.repository, folder, program)


if __name__ == "__main__":
    main()
