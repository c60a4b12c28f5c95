"""Ingestion's time beside a bare JSON parse of the same files, its memory, and a second pass.

    python -m bench.ingest [--megabytes 1000]

The transcripts are generated, and deleted afterwards. Their mix follows real ones: most bytes are
tool results, and a few per cent are what somebody said.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

import orjson
import psutil

from firsthand.home import AUTHORITY, GATEWAY
from firsthand.process import launch
from tests.harness import FIRSTHAND, Installation, installed
from tests.transcripts import MONDAY, Claude, Codex, jsonl

EXCHANGES_IN_A_FILE = 25
USAGE = {
    "input_tokens": 3,
    "cache_creation_input_tokens": 1200,
    "cache_read_input_tokens": 48000,
    "cache_creation": {"ephemeral_5m_input_tokens": 1200, "ephemeral_1h_input_tokens": 0},
    "output_tokens": 240,
    "service_tier": "standard",
}


class Writer:
    """Draws code from Python's own library, and prose from its words."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        modules = sorted(Path(os.__file__).parent.glob("*.py"))
        self.source = "".join(path.read_text(errors="replace") for path in modules)
        self.words = [word for word in self.source.split() if word.isalpha()]

    def prose(self, words: int) -> str:
        return " ".join(self.random.choices(self.words, k=self.random.randint(3, 2 * words))) + "."

    def code(self) -> str:
        start = self.random.randrange(len(self.source) - 20_000)
        return self.source[start : start + self.random.randint(200, 9_000)]

    def claude(self, log: Claude) -> None:
        log.user(self.prose(25))
        for step in range(self.random.randint(1, 13)):
            log.blocks({"type": "thinking", "thinking": self.prose(60)}, usage=USAGE)
            if step % 2:
                log.agent(self.prose(15), usage=USAGE)
            code = self.code()
            if self.random.random() < 0.04:
                log.bash("pytest -x", f"{code}\nValueError: {self.prose(5)}", failed=True)
            else:
                log.tool("Read", {"file_path": "a.py"}, code, toolUseResult={"content": code})
        log.agent(self.prose(250), usage=USAGE)

    def codex(self, log: Codex) -> None:
        log.user(self.prose(25))
        for _ in range(self.random.randint(1, 25)):
            log.line("event_msg", type="token_count", info=USAGE)
            status = int(self.random.random() < 0.04)
            output = f"Process exited with code {status}\nOutput:\n{self.code()}"
            log.tool("exec_command", {"cmd": "pytest -x" if status else "cat a.py"}, output)
        log.agent(self.prose(250))


def generate(folder: Path, megabytes: int) -> list[Path]:
    writer, paths, size = Writer(), [], 0
    folder.mkdir()
    while size < megabytes * 10**6:
        number = len(paths)
        setting = (f"session-{number}", f"/gone/project-{number % 20}", MONDAY - timedelta(number))
        log = Claude(*setting) if number % 4 else Codex(*setting).meta()
        for _ in range(EXCHANGES_IN_A_FILE):
            (writer.claude if number % 4 else writer.codex)(log)
        paths.append(folder / f"{number}.jsonl")
        size += paths[-1].write_bytes(jsonl(log.records))
    return paths


def parse(paths: list[Path], loads: Callable[[bytes], object]) -> tuple[float, float]:
    started, used = time.perf_counter(), time.process_time()
    for path in paths:
        with path.open("rb") as file:
            for line in file:
                loads(line)
    return time.perf_counter() - started, time.process_time() - used


def services_cpu(installation: Installation) -> float:
    found = (launch.running(installation.home, name) for name in (GATEWAY, AUTHORITY))
    return sum(sum(psutil.Process(each.pid).cpu_times()[:2]) for each in found if each)


def ingest(installation: Installation, *paths: Path) -> tuple[float, float, float, dict]:
    """Seconds, CPU seconds with the services', the command's peak MB, and its report."""
    command = [FIRSTHAND, "ingest", "--json", *map(str, paths)]
    environment = {**os.environ, **installation.environment}
    started, before, peak = time.perf_counter(), services_cpu(installation), 0
    with psutil.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        while child.status() != psutil.STATUS_ZOMBIE:
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.02)
        cpu = sum(child.cpu_times()[:2]) + services_cpu(installation) - before
        return time.perf_counter() - started, cpu, peak / 1e6, json.load(child.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    megabytes = parser.parse_args().megabytes
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = generate(folder / "transcripts", megabytes)
        bare, fast = parse(paths, json.loads), parse(paths, orjson.loads)
        with installed(folder / "small") as small:
            small.client().add_episodes()
            _, _, tenth_peak, _ = ingest(small, *paths[: len(paths) // 10 + 1])
        with installed(folder / "home") as installation:
            installation.client().add_episodes()
            seconds, cpu, peak, report = ingest(installation, folder / "transcripts")
            again, _, _, second = ingest(installation, folder / "transcripts")
    assert report["episodes"]["added"] and second["files"]["unchanged"] == len(paths)
    print(
        f"{megabytes:,} MB in {len(paths):,} files and {report['lines']['read']:,} lines gave "
        f"{report['episodes']['added']:,} episodes of {report['characters'] / 1e6:.1f} MB"
    )
    print(f"{'':24}{'seconds':>8}{'ratio':>7}{'CPU s':>8}{'ratio':>7}")
    rows = {"json.loads": bare, "orjson.loads": fast, "ingest, with storing": (seconds, cpu)}
    for label, (wall, used) in rows.items():
        print(f"{label:24}{wall:8.2f}{wall / bare[0]:7.2f}{used:8.2f}{used / bare[1]:7.2f}")
    print(f"second pass: {again:.2f} s")
    print(f"peak memory: {peak:.0f} MB, and {tenth_peak:.0f} MB for a tenth of the files")


if __name__ == "__main__":
    main()
