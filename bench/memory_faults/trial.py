"""The rounds of the kill benchmark. Each starts a job, kills the authority, restarts and audits."""

import json
import math
import random
import shutil
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from itertools import count

from bench.memory_faults.forked import Forked
from bench.memory_faults.power_cut import Disk
from firsthand.errors import Corrupt, FirsthandError, Unavailable
from firsthand.messages.memory import MemoryService, RememberRequest
from firsthand.messages.review import ListMemoriesRequest, ReviewService
from firsthand.messages.store import (
    BackupRequest,
    CheckStoreRequest,
    ExportPart,
    ExportRequest,
    PurgeRequest,
    PurgeService,
    RestoreRequest,
    StoreService,
)
from firsthand_authority.server import store_path
from firsthand_authority.storage.sqlite import files
from tests.authority.fixture import Authority

FAULTS = (
    *("lost", "doubled", "broken histories", "integrity problems"),
    *("purged text left", "bad backups", "half restored"),
)
WRITERS = 8
# Beside an import, a purge or a backup.
OTHER_WRITERS = 2
IMPORTED = [f"Imported fact {number}." for number in range(30)]
SETTLING_SECONDS = 20


class Trial:
    """One store's life."""

    def __init__(self, home, forked, disk, chance, results, durations):
        self.home, self.forked, self.disk = home, forked, disk
        self.chance, self.results, self.durations = chance, results, durations
        self.folders = [store_path(home).parent, home / "backups"]
        self.folders[1].mkdir()
        self.acknowledged, self.secrets = set(), count()
        # A writer sends one write until it is acknowledged, and never after.
        self.steps = [0] * WRITERS
        self.start()

    def start(self):
        if self.disk:
            self.disk.power_on(self.folders)
        self.authority = self.forked.start(self.home)

    def stop(self):
        self.forked.kill()
        return self.disk and self.disk.cut(self.folders)

    def write(self, writer):
        text = f"Writer {writer} reached step {self.steps[writer]}."
        relation = {"subject": f"writer {writer}", "relation": "status", "object": text}
        request = RememberRequest(text=text, request_id=text, **relation)
        self.authority.call(MemoryService.remember, request)
        self.acknowledged.add(text)
        self.steps[writer] += 1
        self.results["acknowledged writes"] += 1

    def keep_writing(self, writer):
        with suppress(Unavailable):
            while True:
                self.write(writer)

    def interrupted(self, name, job, writers):
        """Kills the authority at a random point of a job. Returns its answer, if one came first."""
        with ThreadPoolExecutor(writers + 1) as pool:
            started, running = time.monotonic(), pool.submit(job)
            others = [pool.submit(self.keep_writing, each) for each in range(writers)]
            # The window follows the job's length, so that kills fall on its end too.
            if wait([running], self.chance.uniform(0, self.durations[name])).done:
                self.durations[name] = time.monotonic() - started
            self.durations[name] *= 1.1
            self.forked.kill()
        for each in others:
            each.result()
        self.authority.close()
        self.results["cuts that dropped something"] += bool(self.stop())
        self.start()
        is_inside = isinstance(running.exception(), Unavailable)
        self.results["kills"] += 1
        self.results[f"kills {'inside' if is_inside else 'just after'} {name}"] += 1
        return None if is_inside else running.result()

    def stored(self):
        parts = self.authority.download(StoreService.export, ExportRequest())
        records = (json.loads(line) for part in parts for line in part.lines)
        return Counter(each["text"] for each in records if each["record"] == "statement")

    def audit(self):
        deadline = time.monotonic() + SETTLING_SECONDS
        # A purge that was cut short is finished in the background.
        while problems := self.authority.call(
            StoreService.check_store, CheckStoreRequest()
        ).problems:
            if time.monotonic() > deadline:
                break
            time.sleep(0.01)
        stored = self.stored()
        listing = ListMemoriesRequest(query="writer")
        current = self.authority.call(ReviewService.list_memories, listing).memories
        writers = {text.partition(" reached")[0].lower() for text in stored if "Writer" in text}
        self.results["integrity problems"] += len(problems)
        self.results["lost"] += len(self.acknowledged - stored.keys())
        self.results["doubled"] += sum(times > 1 for times in stored.values())
        self.results["broken histories"] += sorted(it.subject for it in current) != sorted(writers)
        self.acknowledged &= stored.keys()

    def writes(self):
        def several():
            for _ in range(2):
                self.write(WRITERS - 1)

        self.interrupted("writes", several, WRITERS - 1)

    def backup(self):
        def job():
            return self.authority.call(StoreService.backup, BackupRequest(keep=2))

        made = self.interrupted("a backup", job, OTHER_WRITERS)
        kept = sorted(self.folders[1].glob("*.sqlite3"))
        self.results["bad backups"] += bool(made) and made.path not in map(str, kept)
        for each in kept:
            try:
                files.stage(each, self.home / "verified")
            except FirsthandError:
                self.results["bad backups"] += 1
            files.discard(self.home / "verified")

    def purge(self):
        secret = f"Secret number {next(self.secrets)}."
        self.authority.call(MemoryService.remember, RememberRequest(text=secret))

        def job():
            return self.authority.call(PurgeService.purge, PurgeRequest(containing=secret))

        done = self.interrupted("a purge", job, OTHER_WRITERS)
        self.audit()
        if secret in self.stored():
            self.results["purged text left"] += bool(done)
            job()
        held = (each.read_bytes() for each in self.folders[0].glob("memory.*"))
        self.results["purged text left"] += any(secret.encode() in each for each in held)

    def restore_damaged(self):
        self.write(0)
        self.stop()
        store_path(self.home).write_bytes(b"\x01" * 9_000)
        store_path(self.home).with_name("memory.sqlite3-wal").unlink(missing_ok=True)
        self.start()

        def job():
            return self.authority.call(StoreService.restore, RestoreRequest())

        done = self.interrupted("a restore of a damaged store", job, 0)
        try:
            self.stored()
        except Corrupt:
            self.results["half restored"] += bool(done)
            done = job()
        self.results["lost"] += bool(done and done.lost)

    def restore_sound(self):
        path, earlier = (
            self.authority.call(StoreService.backup, BackupRequest()).path,
            self.stored(),
        )
        self.write(0)
        later = self.stored()

        def job():
            return self.authority.call(StoreService.restore, RestoreRequest(path=path))

        done = self.interrupted("a restore to a backup", job, 0)
        self.results["half restored"] += self.stored() not in [earlier, *[later] * (not done)]
        self.acknowledged &= earlier.keys()

    def import_(self, lines):
        def job():
            return self.authority.upload(StoreService.import_, [ExportPart(lines=lines)])

        if not self.interrupted("an import", job, OTHER_WRITERS):
            self.audit()
            job()
        self.acknowledged.update(IMPORTED)


def run(scratch, kills, seed=0, seconds=math.inf, power_cut=False):
    results, durations = Counter(dict.fromkeys(FAULTS, 0)), defaultdict(lambda: 0.1)
    chance, deadline = random.Random(seed), time.monotonic() + seconds
    with closing(Authority(scratch / "elsewhere")) as elsewhere:
        for text in IMPORTED:
            elsewhere.remember(text)
        lines = tuple(elsewhere.exported())
    disk = Disk(scratch) if power_cut else None
    jobs = [Trial.writes, Trial.backup, Trial.purge, Trial.restore_damaged, Trial.restore_sound]
    jobs += [Trial.writes, lambda trial: trial.import_(lines)]
    with closing(Forked(disk.environment if disk else {})) as forked:
        while results["kills"] < kills and time.monotonic() < deadline:
            trial = Trial(scratch / "home", forked, disk, chance, results, durations)
            for job in chance.sample(jobs, len(jobs))[: kills - results["kills"]]:
                job(trial)
                trial.audit()
            trial.stop()
            shutil.rmtree(trial.home)
    return results
