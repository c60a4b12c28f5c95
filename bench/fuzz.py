"""Feeds damaged input to the parsers written here, and reports each kind of crash or stall.

    python -m bench.fuzz [--seconds 5] [--seed 0] [TARGET...]

A parser may refuse its input with the error that it documents. Anything else is a finding, which
belongs in that parser's tests once it is fixed. The exit status is 1 if there is one.
"""

import argparse
import gzip
import json
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from firsthand import model_api, model_faults, repository
from firsthand.errors import FirsthandError
from firsthand.text import dates, jsonc
from firsthand.text.redaction import redact
from firsthand.text.storable import storable
from firsthand_authority.model import export_format
from firsthand_gateway.agents import entries, hook_entries
from firsthand_gateway.ingest import markup, shell
from firsthand_indexer.domains.schema import changes, embedded, sql_files
from tests.common import test_redaction
from tests.gateway import test_readers_fuzz, test_setup
from tests.indexer.domains.coverage import test_readers as coverage
from tests.model_server import completion, failure

STALL_SECONDS = 2
FOLDER = Path(tempfile.mkdtemp())
SERVER = entries.Server("/bin/firsthand", {"A": "b"}, {"type": "stdio"}, {"C": "d"})
ODD = [
    *(bytes([byte]) for byte in b"\0\x1b\r\n\t \"'`\\/<>{}[]():;,.=-+*#$%@\xff\xc3"),
    *(text.encode() for text in ("İ", "²", "٣", "\u2028", "\ufeff", "😀", "ß")),
    *b"null true [] {} -1 0 1e999 NaN 99999999999999999999 \\ud800 \\u0000 /* // <private>".split(),
    b"9" * 5000,
]
TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*"|\w+|\[[^\[\]]*\]|\{[^{}]*\}')


def damaged(data, seeds, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice((0, 1, 2, 8, 40))
        if chance.random() < 0.5 and (token := TOKEN.search(data, start)):
            start, end = token.span()
        other = chance.choice(seeds)
        at = chance.randrange(len(other))
        piece = chance.choice((b"", chance.choice(ODD), other[at : at + 20], data[start:end]))
        times = 20_000 // (len(piece) + 1) if chance.random() < 0.01 else chance.choice((1, 1, 2))
        data = data[:start] + piece * times + data[end:]
    return data


def text(data):
    return data.decode(errors="replace")


def stored(data):
    once = storable(text(data))
    assert redact(once) == once


def hook_entry(host, settings, server):
    if server:
        return hook_entries.installed(settings, host, [server.command])
    return hook_entries.removed(settings, host) or ""


def host_settings(data):
    """What is written must parse, and installing twice must change nothing more."""
    for edit in (
        lambda it, server: entries.json_server(it, "mcpServers", server),
        lambda it, server: entries.toml_server(it, "mcp_servers", server),
        partial(hook_entry, "claude"),
        partial(hook_entry, "cursor"),
    ):
        try:
            installed = edit(text(data), SERVER)
        except (ValueError, RecursionError):
            continue
        assert edit(installed, SERVER) == installed
        edit(edit(installed, None), None)


def json_with_comments(data):
    with suppress(ValueError, RecursionError):
        jsonc.get(text(data), ())


def model_answer(data):
    for status in (200, 400):
        if fault := model_faults.fault_in(status, text(data), {"retry-after": text(data)[:3]}):
            fault.lower_limit(4096), fault.culprit({"max_tokens": 1}), fault.error("host")
    model_api._reply(data, "prompt", squeezed=False).json_object()


def sql(data):
    changes.replay(sql_files.read("schema.sql", data).changes)
    embedded.read("a.py", b'run("""' + data + b'""")')


def transcript(name):
    return lambda data: test_readers_fuzz.check(FOLDER / name, data)


SAID = [frame.format(it) for frame, it in test_redaction.SECRETS] + test_redaction.ORDINARY
MESSAGE = "a <ide_selection>b</ide_selection>\n```diff\n@@ -1 +1 @@\n-a\n```\n  1\tx\nError: E"
HOSTS = [
    test_setup.COMMENTED % "mcpServers",
    test_setup.CODEX,
    entries.toml_server(test_setup.CODEX, "mcp_servers", SERVER),
    hook_entry("claude", entries.json_server("{}", "mcpServers", SERVER), SERVER),
]
SCHEMA = """CREATE TYPE mood AS ENUM ('a');
CREATE TABLE s.t (id int PRIMARY KEY, m mood DEFAULT 'a',
  u int REFERENCES u (id) ON DELETE CASCADE, UNIQUE (m, u)); CREATE INDEX i ON s.t (lower(m));
ALTER TABLE s.t RENAME COLUMN m TO n; ALTER TABLE s.t ADD CONSTRAINT c CHECK (u > 0), DROP u;
CREATE VIEW v AS WITH w AS (SELECT * FROM s.t) SELECT id FROM w; DO $$ BEGIN END $$;
DROP TABLE u;"""
EXPORT = Path(__file__).parents[1] / "tests/authority/formats/1.jsonl.gz"
TARGETS = {
    "redaction": (stored, SAID),
    "markup": (lambda it: (markup.spoken(text(it)), shell.brief_error(text(it))), [MESSAGE]),
    **{name: (transcript(name), [data]) for name, data in test_readers_fuzz.FILES.items()},
    "jsonc": (json_with_comments, HOSTS),
    "hosts": (host_settings, HOSTS),
    "dates": (
        lambda it: dates.parse(text(it), datetime.now(UTC)),
        ["2026-03-01T10:00:00+02:00", "3 weeks ago", "2 March 2026", "last monday", "1772409660"],
    ),
    "remotes": (
        lambda it: repository.normalise_remote(text(it)),
        ["git@example.org:a/b.git", "https://me:pw@example.org:8/a/b/"],
    ),
    "coverage": (lambda it: coverage.read(FOLDER, it), list(coverage.SAMPLES.values())),
    "export": (
        lambda it: export_format.record(text(it)),
        gzip.decompress(EXPORT.read_bytes()).splitlines(),
    ),
    "model": (
        model_answer,
        [json.dumps(it.body) for it in (completion('{"a": 1}'), failure(400, "max_tokens > 900"))],
    ),
    "sql": (sql, [SCHEMA]),
}


class Stalled(BaseException):
    """Not an Exception, which a parser might catch."""


def stall(*_):
    raise Stalled


def fuzz(parse, seeds, seconds, chance):
    """The number of inputs tried, and the shortest for each place of failure."""
    tried, findings, deadline = 0, {}, time.process_time() + seconds
    while time.process_time() < deadline:
        data, tried = damaged(chance.choice(seeds), seeds, chance), tried + 1
        signal.setitimer(signal.ITIMER_VIRTUAL, STALL_SECONDS)
        try:
            with suppress(FirsthandError):
                parse(data)
        except (Exception, Stalled) as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [it for it in frames if ".venv" not in it.filename and it.name != "stall"]
            place = f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"
            findings[place] = min(findings.get(place, data), data, key=len)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return tried, findings


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("targets", nargs="*", default=list(TARGETS))
    options.add_argument("--seconds", type=float, default=5, help="of CPU, for each target")
    options.add_argument("--seed", type=int, default=0)
    given = options.parse_args()
    signal.signal(signal.SIGVTALRM, stall)
    count = 0
    for name in given.targets:
        parse, samples = TARGETS[name]
        seeds = [each if isinstance(each, bytes) else each.encode() for each in samples]
        tried, findings = fuzz(parse, seeds, given.seconds, random.Random(given.seed))
        print(f"{name}: {tried:,} inputs, {len(findings)} findings", flush=True)
        for place, data in findings.items():
            count += 1
            (FOLDER / f"finding-{count}").write_bytes(data)
            print(f"  {place}, in {FOLDER}/finding-{count}: {data[:200]!r}")
    sys.exit(bool(count))


if __name__ == "__main__":
    main()
