"""Times a cold `firsthand mcp` up to its tool list, beside importing the MCP SDK alone.

Usage: python -m bench.start
"""

import statistics
import subprocess
import sys
import tempfile
import time

import anyio

from tests.harness import installed

RUNS = 7


async def handshake():
    with tempfile.TemporaryDirectory() as home, installed(home) as firsthand:
        started = time.perf_counter()
        async with firsthand.mcp() as session:
            await session.list_tools()
            return time.perf_counter() - started


def sdk_import():
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import mcp.server.lowlevel"], check=True)
    return time.perf_counter() - started


def main():
    # The first run also imports the client, which is not the server's cost.
    anyio.run(handshake)
    runs = [(anyio.run(handshake), sdk_import()) for _ in range(RUNS)]
    ours, sdk = (statistics.median(column) for column in zip(*runs, strict=True))
    print(f"initialize and tools/list: {ours:.2f} s, {ours / sdk:.2f} of the SDK's import alone")


if __name__ == "__main__":
    main()
