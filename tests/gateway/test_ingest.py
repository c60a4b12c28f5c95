"""Ingestion against a real gateway and authority. Each test is a user of its own, in user scope."""

import json
import os
from datetime import timedelta

import pytest
import zstandard

from firsthand.errors import NotFound
from firsthand_gateway.ingest import discovery, host_folders, ledger, pipeline
from tests.harness import commit, eventually, git, installed, write
from tests.model_server import model_server
from tests.transcripts import MONDAY, Claude, Codex

SETTINGS = '[identity]\nmachine = "desk"\n'


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as running:
        running.configure(SETTINGS)
        yield running


class User:
    def __init__(self, installation, folder):
        self.home, self.folder, self.name = installation.home, folder, folder.name
        self.client = installation.client()

    def ingest(self, **options):
        chosen = pipeline.Options(scope="user", user=self.name, **options)
        return pipeline.ingest(self.home, discovery.find([self.folder]), chosen)

    def episodes(self, **asked):
        return self.client.episodes(scope="user", user=self.name, limit=100, **asked)

    def stored(self):
        listed = [self.episodes(id=each.id).episodes[0] for each in self.episodes().episodes]
        return sorted(listed, key=lambda episode: (episode.occurred_at, episode.excerpt))

    def excerpts(self):
        return [episode.excerpt for episode in self.stored()]


@pytest.fixture
def user(installation, tmp_path):
    return User(installation, tmp_path)


def test_an_episode_has_its_span_time_repository_and_excerpt(user):
    shop = user.folder / "checkout"
    commit(shop, {"src/a.py": ""})
    git(shop, "remote", "add", "origin", "git@example.com:team/shop.git")
    log = Claude(cwd=shop / "src").raw(type="summary").user("Use postgres://me:hunter22@db/x")
    path = log.agent("Done <private>quietly</private>").save(user.folder / "a.jsonl")
    user.ingest()
    path.unlink()
    (episode,) = user.stored()
    assert (episode.ref, episode.repository) == (f"desk:{path}:2-3", "shop")
    assert episode.occurred_at == MONDAY + timedelta(seconds=1)
    assert episode.summary == "Use postgres://me:[REDACTED]@db/x"
    assert episode.excerpt == f"User: {episode.summary}\n\nAgent: Done"
    assert "is gone" in user.episodes(id=episode.id, around=1).notes[-1]


def test_every_new_span_arrives_once(user):
    log, path = Claude().user("One"), user.folder / "a.jsonl"
    log.save(path)
    assert user.ingest().episodes.added == 1
    assert user.ingest().files.unchanged == 1
    whole = log.agent("Ok").user("Two").save(path).read_bytes()
    path.write_bytes(whole[:-20])
    assert user.ingest().episodes.extended == 1
    path.write_bytes(whole)
    assert user.ingest().episodes.sent == 1
    log.session = "fork"
    log.user("Three").save(user.folder / "b.jsonl")
    user.ingest()
    with ledger.opened(user.home) as known:
        known.follow("another store")
    assert user.ingest().episodes.unchanged == 5
    assert user.excerpts() == ["User: One\n\nAgent: Ok", "User: Two", "User: Three"]


def test_what_was_purged_is_not_revived(user, installation):
    log = Claude("leaky").user("A leak")
    log.save(user.folder / "a.jsonl")
    user.ingest()
    installation.text("purge", "--conversation", "leaky", "--yes")
    log.agent("And more").save(user.folder / "a.jsonl")
    assert user.ingest().episodes.suppressed == 1
    assert not any(user.excerpts())


def test_a_file_of_several_batches(user, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_EPISODES", 2)
    log = Claude()
    for number in range(5):
        log.user(f"Request {number}")
    log.save(user.folder / "a.jsonl")
    assert [user.ingest().episodes.added, user.ingest().files.unchanged] == [5, 1]


def test_the_ledger_forgets_a_transcript_that_was_deleted(user):
    kept, gone = (Claude(name).user(name).save(user.folder / f"{name}.jsonl") for name in "ab")
    user.ingest()
    gone.unlink()
    user.ingest()
    with ledger.opened(user.home) as known:
        assert [len(known.entry(path).sent) for path in (kept, gone)] == [1, 0]


def test_what_since_left_out_is_sent_later(user):
    Claude().user("Old").save(user.folder / "a.jsonl")
    Claude("new", start=MONDAY + timedelta(9)).user("New").save(user.folder / "b.jsonl")
    assert user.ingest(since=MONDAY + timedelta(5)).episodes.older == 1
    assert user.excerpts() == ["User: New"]
    user.ingest()
    assert user.excerpts() == ["User: Old", "User: New"]


def test_excluded_projects(user):
    secret = user.folder / "secret"
    commit(secret, {"NOTES.md": "# Hidden\nHidden"})
    git(secret, "worktree", "add", user.folder / "branch")
    folders = (secret / "deep", user.folder / "branch", "/gone/client-a/x", "/gone/secretary")
    for number, folder in enumerate(folders):
        log = Claude(f"s{number}", folder).user(f"In {folder}")
        log.cwd = "/"
        log.user(f"After {folder}").save(user.folder / f"{number}.jsonl")
    user.ingest(exclude=(str(secret), "client-*"))
    assert user.excerpts() == ["User: In /gone/secretary", "User: After /gone/secretary"]


def test_an_edited_note_outdates_its_earlier_form(user):
    write(user.folder, {"a.md": "# Port\nIt is 80.\n# Host\nIt is web1.\n"})
    user.ingest()
    write(user.folder, {"a.md": "# Port\nIt is now\n8080.\n# Host\nIt is web1.\n"})
    os.utime(user.folder / "a.md", (0, 1.7e9))
    assert user.ingest().episodes.added == 1
    live = [episode for episode in user.stored() if episode.state != "outdated"]
    assert sorted(episode.ref.rpartition(":")[2] for episode in live) == ["1-3", "4-5"]


def test_around_reads_the_neighbours_from_the_file(user, installation):
    log = Codex().meta().user("One").agent("Key ghp_" + "a1B2" * 9).user("Two").agent("Second")
    path = log.save(user.folder / "rollout-1.jsonl")
    user.ingest()
    episode = user.stored()[1]
    log.agent("More").user("Three <private>x</private>").agent("Third").save(path)
    path.with_name(f"{path.name}.zst").write_bytes(zstandard.compress(path.read_bytes()))
    path.unlink()
    found = user.episodes(id=episode.id, around=2)
    assert not found.after and "not ingested yet" in found.notes[-1]
    user.ingest()
    found = user.episodes(id=episode.id, around=2)
    assert [(turn.role, turn.text, turn.line) for turn in (*found.before, *found.after)] == [
        ("user", "One", 2),
        ("agent", "Key [REDACTED]", 4),
        ("user", "Three", 12),
        ("agent", "Third", 14),
    ]
    rewritten = Codex().meta().user("Rewritten").save(path).read_bytes()
    path.with_name(f"{path.name}.zst").write_bytes(zstandard.compress(rewritten))
    assert "has changed" in user.episodes(id=episode.id, around=2).notes[-1]
    installation.configure('[identity]\nmachine = "laptop"\n')
    elsewhere = user.episodes(id=episode.id, around=2)
    installation.configure(SETTINGS)
    assert not elsewhere.before and "machine desk" in elsewhere.notes[-1]


@pytest.mark.parametrize("how", ["scope", "purge", "invalidate", "exclude"])
def test_around_shows_only_what_memory_would(user, installation, how):
    ours, theirs = user.folder / "ours", user.folder / "theirs"
    commit(ours, {"a.py": how}, f"Ours {how}"), commit(theirs, {"b.py": how}, f"Theirs {how}")
    log = Claude(f"around-{how}", cwd=ours).user(f"Feed the narwhal{how}").agent("Fed")
    log.cwd = str(theirs)
    log.user(f"Hidden{how}").agent("Quite hidden")
    log.cwd = str(ours)
    log.user(f"Last {how}").save(user.folder / "a.jsonl")
    client = installation.client(ours)
    scope, exclude = (
        "container" if how == "scope" else "global",
        (str(theirs),) * (how == "exclude"),
    )
    options = pipeline.Options(scope=scope, exclude=exclude)
    pipeline.ingest(user.home, discovery.find([user.folder / "a.jsonl"]), options)
    if how == "purge":
        installation.text("purge", "--containing", f"Hidden{how}", "--yes")
    if how == "invalidate":
        client.correct("invalidate", id=client.episodes(query=f"Hidden{how}").episodes[0].id)
    found = client.episodes(query=f"narwhal{how}", around=4)
    assert [turn.text for turn in found.after] == [f"Last {how}"]


@pytest.mark.parametrize("pattern", ["{top}/acme.io", "acme.io", "acme*", "*/acme.io"])
@pytest.mark.parametrize("exists", [True, False])
def test_a_hosts_notes_on_an_excluded_project_are_excluded(user, pattern, exists):
    for name in ("acme.io/api", "blog"):
        if exists:
            (user.folder / name).mkdir(parents=True)
        slug = host_folders.slug(str(user.folder / name))
        write(user.folder, {f"claude/projects/{slug}/memory/a.md": f"About {name}"})
    options = pipeline.Options(exclude=(pattern.format(top=user.folder),))
    sent = []
    pipeline.dry_run(user.home, discovery.find([user.folder / "claude"]), options, sent.append)
    assert [episode.excerpt for episode in sent] == ["Note: a\nAbout blog"]


def test_the_command_finds_both_hosts_files_and_a_dry_run_sends_nothing(installation, tmp_path):
    Claude("cli").user("From Claude").save(tmp_path / "claude/projects/p/cli.jsonl")
    rollout = (
        Codex("cli-2").meta().user("From Codex").save(tmp_path / "codex/sessions/rollout-1.jsonl")
    )
    rollout.write_bytes(b"{broken\n" + rollout.read_bytes())
    env = {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude"), "CODEX_HOME": str(tmp_path / "codex")}
    shown = installation.text("ingest", "--dry-run", env=env)
    assert "User: From Claude" in shown and "User: From Codex" in shown
    report = installation.json("ingest", env=env)
    assert (report["episodes"]["added"], report["files"]["read"]) == (2, 2)
    assert report["problems"] == [f"{rollout}: line 1 is not a JSON object."]


def test_a_file_that_cannot_be_read_costs_only_itself(user):
    write(user.folder, {"data.jsonl": '{"a": 1}\n', "image.md": b"\x89PNG\0", "a.md": "Sound"})
    counts = user.ingest().files
    assert (counts.read, counts.skipped, counts.failed) == (1, 1, 1)
    named = pipeline.dry_run(
        user.home, discovery.find([user.folder / "data.jsonl"]), pipeline.Options()
    )
    assert "It is not a Claude Code transcript" in named.problems[0]
    with pytest.raises(NotFound):
        discovery.find([user.folder / "missing"])


def test_a_failed_extraction_shows_in_status_and_can_be_retried(firsthand, tmp_path):
    lesson = "The shop's importer needs libpq 16."
    answer = {"summary": "", "facts": [{"text": lesson, "quote": lesson, "kind": "constraint"}]}
    path = Claude().user("Why?").agent(lesson).save(tmp_path / "a.jsonl")
    client = firsthand.client()
    with model_server("no JSON here") as server:
        pipeline.ingest(firsthand.home, discovery.find([path]), pipeline.Options())
        firsthand.text("setup", "model", "--name", "small", "--base-url", server.url)
        eventually(lambda: client.episodes(query="libpq").episodes[0].state == "failed")
        assert "not valid JSON" in firsthand.text("status")
        server.script(json.dumps(answer))
        episode = client.episodes(query="libpq").episodes[0]
        client.correct("retry", id=episode.id)
        (memory,) = eventually(lambda: client.episodes(id=episode.id).memories)
    assert memory.text == lesson and memory.source.ref.endswith(f"{path}:1-2")
