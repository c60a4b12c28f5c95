"""The limits that docs/ states: a name, what the user must be told, and how to exceed it."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

from bench.faults.site import QUESTION, ROOM, SYMBOL
from firsthand import config
from firsthand.messages.memory import NewEpisode

MB = 1 << 20
RELATION = {"text": "It runs there.", "subject": "a", "relation": "runs_on", "object": "b"}
TASK = {"room": ROOM, "title": "Build"}
CLAIM = {"room": ROOM, "action": "claim", "agent": "builder"}
MESSAGE = {"room": ROOM, "text": "Built.", "agent": "builder"}
READ = {"room": ROOM}
CALLERS = {"symbol": SYMBOL}
RUN_LOG = '{"run": "nightly", "text": "Done."}\n'
MILLION_ROWS = "UNWIND range(1, 1000) AS a UNWIND range(1, 1000) AS b"
ENDLESS = (
    "MATCH (a:Symbol), (b:Symbol), (c:Symbol), (d:Symbol) "
    "WHERE a.line + b.line + c.line + d.line < 0 RETURN count(*)"
)


def argument(tool, field, most, usual=None, *, make=lambda size: "x" * size):
    """One past the most that a field takes."""

    def exceed(site):
        getattr(site.client, tool)(**{**(usual or {}), field: make(most + 1)})
        return "it was accepted"

    return f"{tool}.{field}", f"{most:,}", exceed


def numbered(count):
    return [str(number) for number in range(1, count + 1)]


def episodes(count=1, **fields):
    given = {"kind": "run", "ref": "laptop:/run.jsonl:1-2", "excerpt": "Done.", **fields}
    batch = [NewEpisode(key=str(number), **given) for number in range(count)]
    return lambda site: site.client.add_episodes(episodes=batch)


def cypher(statement, **options):
    return lambda site: site.client.graph_query(cypher=statement, **options).notes


def waiting_reads(site):
    cursor = site.client.room("show", room=ROOM).room.cursor
    with ThreadPoolExecutor(129) as pool:
        read = site.client.room_message
        reads = [pool.submit(read, ROOM, cursor=cursor, wait_seconds=5) for _ in range(129)]
        return [each.result() for each in as_completed(reads)]


@contextmanager
def large_file(path, start, size):
    """`start`, and then as many of its last line as make up the size."""
    line = start.splitlines(keepends=True)[-1].encode()
    block = line * (MB // len(line) + 1)
    try:
        with path.open("wb") as file:
            file.write(start.encode())
            while file.tell() < size:
                file.write(block)
        yield path
    finally:
        path.unlink()


def command(name, file_name, start, size):
    def exceed(site):
        with large_file(site.repo.parent / file_name, start, size) as path:
            done = site.installation.cli(name, path)
        return done.stdout + done.stderr

    return exceed


def indexed(file_name, start, size=0):
    """What `status` says of a file in the repository, once it has been noticed."""

    def exceed(site):
        with large_file(site.repo.parent / file_name, start, size) as path:
            placed = site.repo / file_name
            placed.hardlink_to(path)
            try:
                return _said_of(site, file_name)
            finally:
                placed.unlink()

    return exceed


def _said_of(site, file_name):
    for _ in range(20):
        site.client.defs(SYMBOL)
        (repo,) = site.client.status().repos
        if said := [it for it in (*repo.skipped, *repo.domains.values()) if file_name in str(it)]:
            return said
        time.sleep(0.5)
    return "nothing"


def setting(toml, use):
    def exceed(site):
        path = config.path(site.home)
        before = path.read_text()
        path.write_text(f"{before}\n{toml}\n")
        try:
            return use(site)
        finally:
            path.write_text(before)

    return exceed


def schema(site):
    return site.client.schema()


def proxy(site):
    with socket.create_server(("127.0.0.1", 0)) as application:
        _, port = application.getsockname()
        return site.installation.cli("proxy", "--target", port, cwd=site.repo).stderr


def nested(depth):
    return "".join(f"{' ' * level}if x:\n" for level in range(depth)) + f"{' ' * depth}pass\n"


EXCESSES = {
    "memory": (
        argument("remember", "text", 16_000),
        argument("remember", "symptom", 4_000, RELATION),
        argument("remember", "applies_to", 1_000, RELATION),
        *(
            argument("remember", field, 200, RELATION)
            for field in ("subject", "relation", "object", "user", "container")
        ),
        argument("remember", "about", 200, RELATION, make=numbered),
        argument("episodes", "query", 4_000),
        argument("episodes", "limit", 10_000, make=int),
        argument("episodes", "around", 50, {"id": "e_1"}, make=int),
        argument("correct", "reason", 2_000, {"action": "invalidate", "id": "m_1"}),
        argument("correct", "alias", 200, {"action": "add_alias", "id": "click"}),
        argument(
            "correct",
            "memories",
            10_000,
            {"action": "split", "id": "click", "alias": "cli"},
            make=numbered,
        ),
        ("an excerpt", "64,000", episodes(excerpt="x" * 64_001)),
        ("a summary", "4,000", episodes(summary="x" * 4_001)),
        ("a batch", "1,000", episodes(1_001)),
        ("a request", "64 MB", lambda site: site.client.remember("x" * 65 * MB)),
    ),
    "recall": (
        *(argument(tool, "query", 20_000) for tool in ("recall", "context", "ask")),
        argument("context", "budget", 100_000, {"query": QUESTION}, make=int),
    ),
    "rooms": (
        argument("room", "room", 100, {"action": "open"}),
        argument("room", "goal", 2_000, {"action": "open", "room": "other"}),
        argument("room_task", "agent", 100, CLAIM),
        argument("room_task", "title", 300, TASK),
        argument("room_task", "note", 8_000, TASK),
        argument("room_task", "depends_on", 200, TASK, make=numbered),
        argument("room_task", "lease_seconds", 604_800, CLAIM, make=int),
        argument("room_message", "text", 8_000, MESSAGE),
        argument("room_message", "wait_seconds", 300, READ, make=float),
        ("waiting reads", "128", waiting_reads),
    ),
    "code and Cypher": (
        argument("callers", "limit", 10_000, CALLERS, make=int),
        argument("callers", "depth", 100, CALLERS, make=int),
        argument("callers", "symbol", 1_000),
        argument("graph_query", "cypher", 10_000),
        ("Cypher's rows", "10,000", cypher(f"{MILLION_ROWS} RETURN a")),
        ("Cypher's page", "16 MB", cypher("RETURN repeat('x', 17000000)")),
        ("Cypher's time", "10 s", cypher(ENDLESS)),
        ("Cypher's memory", "memory", cypher("RETURN size(range(1, 2000000000))")),
    ),
    "files": (
        ("a source file", "4 MB", indexed("large.py", "x = 1\n", 5 * MB)),
        ("a minified file", "minified", indexed("bundle.js", "f(a,b);" * 2_000)),
        ("Python's indents", "too deeply", indexed("nested.py", nested(400))),
        ("a SQL file", "64 MB", indexed("schema.sql", "SELECT 1;\n", 65 * MB)),
        ("a coverage report", "512 MB", indexed("lcov.info", "SF:a.py\nDA:1,1\n", 513 * MB)),
        ("a transcript's line", "64 MB", command("ingest", "long.jsonl", RUN_LOG + "x", 200 * MB)),
        ("a Markdown file", "4 MB", command("ingest", "notes.md", "Notes.\n", 5 * MB)),
        ("an import's line", "2,000,000", command("import", "export.jsonl", "x", 200 * MB)),
        ("a file for eval", "20 MB", command("eval", "queries.jsonl", "{}\n", 21 * MB)),
    ),
    "settings": (
        ("schema.timeout_seconds", "25", setting("[schema]\ntimeout_seconds = 26", schema)),
        ("proxy.keep_minutes", "1440", setting("[proxy]\nkeep_minutes = 1441", proxy)),
        ("proxy.body_bytes", str(MB), setting(f"[proxy]\nbody_bytes = {MB + 1}", proxy)),
    ),
}
