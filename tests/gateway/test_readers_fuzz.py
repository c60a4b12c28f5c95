import json
from contextlib import suppress

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand.errors import BadInput
from firsthand_gateway.ingest import exchanges
from tests.fuzzing import damaged, mutated
from tests.gateway.test_readers import NOTES, read
from tests.transcripts import Claude, Codex, Copilot, Cursor, Gemini, jsonl

FAILED = '{"output": "no rule", "metadata": {"exit_code": 2}}'
LOGS = {
    "claude": Claude().user("Build").bash("make", "no rule", True).bash("make all").agent("Done"),
    "codex": Codex().meta(git={}).user("Build").tool("shell", {"command": ["make"]}, FAILED),
    "gemini": Gemini().header().user("Build").shell("make", "no rule", 2).agent("Done"),
    "copilot": Copilot().header(cwd="/gone").user("Build").shell("make", "no rule", 2),
    "cursor": Cursor().user("Build").agent("Done"),
    "run": Codex()
    .raw(run="r", type="task", text="Build", time="2 March 2026", repo="shop")
    .raw(run="r", type="error", text="no rule", time=1772409660),
}
FILES = {
    **{f"{name}.jsonl": jsonl(log.records) for name, log in LOGS.items()},
    "codex.jsonl.zst": zstandard.compress(jsonl(LOGS["codex"].records)),
    "notes.md": NOTES.encode(),
}


def check(path, content):
    """The file is refused, or each exchange in it is fit to send."""
    path.write_bytes(content)
    with suppress(BadInput):
        for exchange in read(path):
            assert 0 < len(exchange.excerpt()) <= exchanges.LONGEST_EXCERPT
            assert 1 <= exchange.first_line <= exchange.last_line
            place = exchange.request.place
            texts = (exchange.excerpt(), exchange.summary(), place.conversation, place.folder)
            assert exchange.key() and "".join(texts).encode()


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=40)
@given(st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path, name, data):
    check(tmp_path / name, data.draw(damaged(FILES[name])))


@pytest.mark.parametrize("name", LOGS)
@settings(max_examples=40)
@given(st.data())
def test_records_with_odd_values_are_read_or_refused(tmp_path, name, data):
    records = data.draw(mutated(json.loads(json.dumps(LOGS[name].records))))
    check(tmp_path / "log.jsonl", "".join(f"{json.dumps(each)}\n" for each in records).encode())
