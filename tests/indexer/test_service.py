"""The code tools through real processes and sockets."""

import psutil
import pytest

from firsthand.home import INDEXER
from firsthand.process import launch
from tests.harness import commit, eventually, installed, write

FILES = {
    "shop/__init__.py": "",
    "shop/prices.py": 'def total(items):\n    """Adds up."""\n\n\n'
    "class Tax:\n    def save(self): ...\n",
    "shop/orders.py": "from shop import prices\n\n\ndef place():\n    return prices.total([])\n"
    "\n\nclass Vat(prices.Tax):\n    def save(self): ...\n",
    "tests/test_orders.py": "from shop.orders import place\n\n\ndef test_place():\n    place()\n",
    "bundle.min.js": "var a=1;" * 5000,
}


@pytest.fixture(scope="module")
def firsthand(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as installation:
        yield installation


@pytest.fixture
def root(tmp_path):
    commit(tmp_path, FILES)
    return tmp_path


def test_the_cli_indexes_and_answers_in_json(firsthand, root):
    assert "skipped: bundle.min.js (minified)" in firsthand.text("index", cwd=root / "shop")
    answer = firsthand.json("callers", "total", cwd=root)
    assert answer["target"] == {"symbol": "shop.prices.total", "path": "shop/prices.py", "line": 1}
    assert (answer["total"], answer["next_page"], answer["state"]) == (1, None, "ready")
    expected = {"symbol": "shop.orders.place", "path": "shop/orders.py", "line": 5}
    assert answer["results"][0].items() >= {**expected, "domain": "code"}.items()
    assert "Did you mean total?" in firsthand.error("callers", "totals", cwd=root)


@pytest.mark.anyio
async def test_an_agent_reads_each_tool_and_sees_its_own_save(firsthand, root):
    async with firsthand.mcp("--profile", "local", cwd=root) as session:

        async def ask(tool, **arguments):
            result = await session.call_tool(tool, arguments)
            assert not result.is_error, result
            return result.content[0].text

        list(firsthand.client(root).index())
        assert await ask("callers", symbol="total") == (
            "shop.prices.total (shop/prices.py:1): 1 call site\n"
            "shop/orders.py\n"
            "  5 place: return prices.total([]) [import 0.95]\n"
            "No other line spells this name, except where its meaning is known."
        )
        assert "def total(items)\n  Adds up." in await ask("defs", symbol="total")
        assert "5 class Tax\n  6 def save(self)" in await ask("defs", symbol="shop/prices.py")
        assert "shop.prices.total (shop/prices.py:1)" in await ask("callees", symbol="place")
        assert "8 Vat [" in await ask("impls", symbol="Tax")
        assert "is ambiguous" in await ask("refs", symbol="save")
        assert "4 test_place [" in await ask("impact", symbol="total")
        write(root, {"new.py": "from shop.prices import total\ntotal([1])\n"})
        assert "new.py\n  2 (module): total([1])" in await ask("callers", symbol="total")
        assert "Uncommitted changes: 1" in await ask("impact")


def test_workers_die_with_a_killed_indexer_and_the_next_one_carries_on(firsthand, root):
    body = "".join(f"def f{number}(a):\n    return total(a)\n" for number in range(300))
    head = "from shop.prices import total\n"
    write(root, {f"gen/m{number}.py": head + body for number in range(45)})
    with firsthand.client(root) as client:
        events = client.index()
        next(events)
        indexer = psutil.Process(launch.running(firsthand.home, INDEXER).pid)
        eventually(lambda: any(map(is_worker, indexer.children())))
        children = indexer.children(recursive=True)
        firsthand.kill(INDEXER)
        eventually(lambda: not any(map(is_alive, children)))
        list(client.index())
        assert client.callers("total").total == 45 * 300 + 1


def is_worker(process):
    return is_alive(process) and "--multiprocessing-fork" in process.cmdline()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
