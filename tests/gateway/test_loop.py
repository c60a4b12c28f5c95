"""An agent's whole loop through the core profile, and the same review as a check in CI."""

import asyncio

from tests.harness import commit, eventually, git, write

PRICES = "def total(items):\n    # Sums up a basket.\n    return sum(items)\n"
FIX = "An empty basket crashed the checkout until it was summed from zero."


def test_find_read_and_review(firsthand, tmp_path):
    firsthand.configure('[gate]\nembedder = ""\n')
    root = tmp_path / "shop"
    commit(root, {"prices.py": PRICES, "cart.py": "from prices import total\n\ntotal([1])\n"})
    git(root, "switch", "--create", "work")
    with firsthand.client(root) as client:
        list(client.index())
        client.remember(FIX, kind="fix", about="total")
        eventually(lambda: client.defs("total").remembered)

    async def work():
        async with firsthand.mcp("--profile", "core", cwd=root) as session:
            listed = (await session.list_tools()).tools
            assert [each.meta for each in listed] == [{"anthropic/alwaysLoad": True}] * 10
            found = await session.call_tool("search", {"query": "sum of a basket", "source": True})
            return found.content[0].text

    text = asyncio.run(work())
    assert text.startswith("prices.py:1 total [")
    assert "3     return sum(items)" in text

    check = ("impact", "--base", "main", "--fail-on", "broken", "--fail-on", "stale")
    assert firsthand.cli(*check, cwd=root).returncode == 0
    write(root, {"prices.py": PRICES.replace("total(items)", "total(items, rate)")})
    commit(root, {})
    done = eventually(
        lambda: (
            (each := firsthand.cli(*check, "--markdown", cwd=root)) and FIX in each.stdout and each
        )
    )
    assert (done.returncode, done.stderr) == (3, "Failed: broken (1), stale (1).\n")
    assert "`cart.py:3` breaks on `prices.total`" in done.stdout
