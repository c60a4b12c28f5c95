"""Through real processes and sockets."""

import io
import json
import resource
import sys

import pytest

from bench.memory_faults import trial
from firsthand.errors import BadInput, Exhausted
from firsthand.home import AUTHORITY
from firsthand.messages.memory import EpisodesRequest, MemoryService, RememberRequest
from firsthand.messages.store import BackupRequest, CheckStoreRequest, StoreService
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand_authority.server import store_path
from firsthand_gateway.commands import store
from firsthand_gateway.operations import OPERATIONS
from tests.authority.fixture import span


@pytest.mark.anyio
async def test_an_agent_remembers_traces_and_corrects(firsthand):
    async with firsthand.mcp("--json", "--profile", "memory") as session:

        async def ask(tool, **arguments):
            return json.loads((await session.call_tool(tool, arguments)).content[0].text)

        stored = await ask("remember", text="Use pg_isready.", kind="fix", subject="postgres")
        (episode,) = (await ask("episodes", memory=stored["id"]))["episodes"]
        assert (episode["id"], episode["excerpt"]) == (stored["episode"], "Use pg_isready.")
        made = await ask("correct", action="invalidate", id=stored["id"], reason="Misread.")
        assert made["memories"][0]["invalidated"]
        await ask("correct", action="undo", id=made["id"])
        assert not (await ask("episodes", entity="postgres"))["memories"][0]["invalidated"]


def test_a_person_looks_after_the_store(firsthand, tmp_path):
    firsthand.configure("[backup]\nkeep = 3\n")
    with firsthand.client() as client:
        kept = client.remember("Kept. 保留").id
        (tmp_path / "export.jsonl").write_text(firsthand.text("export"), "utf-16", newline="\r\n")
        assert "Nothing new" in firsthand.text("import", "export.jsonl", cwd=tmp_path)
        assert "Line 1 " in firsthand.error("import", "-", input="rubbish\n")
        made = firsthand.json("backup", "copy.sqlite3", cwd=tmp_path)
        assert (made["path"], made["memories"]) == (str(tmp_path / "copy.sqlite3"), 1)
        assert "--yes" in firsthand.error("purge", kept, input="")
        assert firsthand.json("purge", kept, "--dry-run")["backups"] == [made["path"]]
        launch.stop(firsthand.home, AUTHORITY)
        store_path(firsthand.home).write_bytes(b"\x01" * 9_000)
        assert "firsthand restore" in firsthand.error("episodes")
        assert "Restored 1 memory" in firsthand.text("restore")
        assert client.get_memory(kept).memory.text == "Kept. 保留"


def test_kills_inside_each_kind_of_job_lose_and_leave_nothing(home):
    results = trial.run(home, kills=7)
    assert results["acknowledged writes"] > 0
    assert not any(results[each] for each in trial.FAULTS), results


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process.")
def test_a_disk_that_takes_no_more_fails_only_the_writes(firsthand):
    authority = Peer(firsthand.home, AUTHORITY)

    def remember(text):
        return authority.call(MemoryService.remember, RememberRequest(text=text))

    remember("Before.")
    pid = launch.running(firsthand.home, AUTHORITY).pid
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (50_000, before[1]))
    with pytest.raises(Exhausted, match="disk is full"):
        remember("Too much.")
    with pytest.raises(Exhausted, match="disk is full"):
        authority.call(StoreService.backup, BackupRequest())
    assert authority.call(MemoryService.episodes, EpisodesRequest()).total == 1
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)
    remember("After.")
    checked = authority.call(StoreService.check_store, CheckStoreRequest())
    assert (checked.problems, checked.memories, checked.last_backup) == ((), 2, "")


def test_a_laptop_is_told_where_its_backups_are(firsthand):
    firsthand.configure('[server]\nhost = "nas"\nssh_options = ["-oProxyCommand=false"]\n')
    assert "nas:PATH" in firsthand.error("backup", "here.sqlite3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_an_export_is_read_however_a_shell_saved_it(authority, other, encoding, ending):
    authority.remember("Café\u2028保留")
    saved = ending.join([*authority.exported(), "", ""]).encode(encoding)
    other.import_(store.parts(io.BytesIO(saved)))
    assert other.texts() == ["Café\u2028保留"]


@pytest.mark.parametrize("line", [b"x" * 3_000_000, b'{"text": "\xff"}'], ids=["long", "bytes"])
def test_an_unreadable_line_is_named(line):
    with pytest.raises(BadInput, match="Line 2 "):
        list(store.parts(io.BytesIO(b"{}\n" + line)))


def shown(authority, name, **arguments):
    return OPERATIONS[name].run(authority, arguments, as_json=False)


def test_a_list_is_short_and_says_how_to_get_the_rest(authority):
    batch = [span(str(n), f"Turn {n}. " + "word " * 1_000, summary="A guess") for n in range(12)]
    first, *_ = authority.add_episodes(batch).ids
    listed = shown(authority, "episodes", query="turn")
    assert len(listed) < 8_000
    assert "page=2" in listed
    assert "(whole: episodes id=e_" in listed
    opened = shown(authority, "episodes", id=first)
    assert batch[0].excerpt.strip() in opened
    assert "summary (an index, not evidence): A guess" in opened


def test_a_memory_is_shown_whole_with_its_lineage_and_corrections(authority):
    old = authority.remember("word " * 2_000 + "end", symptom="It hangs.", applies_to="v2")
    done = shown(authority, "correct", action="replace", id=old.id, text="New.", reason="Stale.")
    traced = shown(authority, "episodes", id=old.id)
    assert "undo c_" in done
    for expected in ("word end", "superseded by m_", "It hangs.", "v2", "New.", "Reason: Stale."):
        assert expected in traced
