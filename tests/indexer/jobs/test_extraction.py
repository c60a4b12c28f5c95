import os
import subprocess
import sys

import pytest

from firsthand_indexer.jobs.cache import Cache
from firsthand_indexer.jobs.extraction import Extractor, Job
from firsthand_indexer.jobs.workers import WorkerDied, Workers

FILES = {("a", "1"): b"one", ("bad", "2"): b"two", ("c", "3"): b"three"}
EXPECTED = {("a", "1"): b"ONE", ("bad", "2"): b"crashed", ("c", "3"): b"THREE"}


def fragile(path, content):
    return os._exit(9) if path == "bad" else content.upper()


def run(folder, bytes_for_a_worker, workers=None):
    extractor = Extractor(Cache(folder / "cache"), workers or Workers(1), folder)
    job = Job("upper", fragile, bytes_for_a_worker, lambda path: b"crashed")
    return extractor.run(job, FILES)


def test_a_file_that_kills_its_worker_is_passed_over_and_remembered(tmp_path):
    assert run(tmp_path, bytes_for_a_worker=1) == EXPECTED
    # Were it read again, it would now be in this process.
    assert run(tmp_path, bytes_for_a_worker=1000) == EXPECTED


def test_a_file_that_killed_the_indexer_does_not_kill_the_next(tmp_path):
    program = f"import sys, pathlib, {__name__} as t; t.run(pathlib.Path(sys.argv[1]), 1000)"
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    first = subprocess.run([sys.executable, "-c", program, tmp_path], env=environment, check=False)
    assert first.returncode == 9
    assert run(tmp_path, bytes_for_a_worker=1000) == EXPECTED


def test_no_file_is_blamed_for_workers_that_were_stopped(tmp_path):
    workers = Workers(1)
    workers.close()
    with pytest.raises(WorkerDied):
        run(tmp_path, 1, workers)
    assert Cache(tmp_path / "cache").get("upper", FILES) == {}
