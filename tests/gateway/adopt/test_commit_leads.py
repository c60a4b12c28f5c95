"""Through the running services: an adopted commit is a lead that is anchored to its files."""

from tests.harness import commit, git

WHY = "Pool per worker\n\nThe pool ran dry under load, so each worker gets its own."


def test_a_commit_is_anchored_to_what_it_changed(firsthand, tmp_path):
    firsthand.configure('[gate]\nembedder = ""')
    commit(tmp_path, {"main.py": ""})
    sha = commit(tmp_path, {"pool.py": ""}, WHY)
    firsthand.text("adopt", "--yes", cwd=tmp_path)
    client = firsthand.client(tmp_path)

    found = client.recall("the pool ran dry under load")
    (lead,) = found.leads
    assert (lead.source.ref, [it.target for it in lead.anchors]) == (
        f"commit:{sha}",
        ["file:pool.py"],
    )
    assert "stale" not in " ".join(found.reasons)
    git(tmp_path, "rm", "pool.py")
    assert f"{lead.id} may be stale" in client.recall("the pool ran dry under load").reasons[0]
