"""What `make run` does once Firsthand is installed. It stores nothing in memory."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from firsthand import Client, FirsthandError

FIRSTHAND = Path(sys.executable).with_name("firsthand")
CALLABLE = ("function", "method", "class")


def show(*arguments: str) -> bool:
    print(f"\n$ {shlex.join(['firsthand', *arguments])}", flush=True)
    return subprocess.run([FIRSTHAND, *arguments], check=False).returncode == 0


def busiest_symbol(repo: str) -> str | None:
    """The most connected symbol that has callers, by a name that can mean only it."""
    with Client(repo) as client:
        for node in client.graph_report(limit=50).most_connected:
            for name in (node.name, f"{node.path}:{node.line}") if node.kind in CALLABLE else ():
                if client.callers(name, limit=1).total:
                    return name
    return None


def main() -> None:
    repo = str(Path(sys.argv[1]).expanduser().absolute())
    if not show("index", repo):
        sys.exit(1)
    if symbol := busiest_symbol(repo):
        show("callers", symbol, "--limit", "5", "--repo", repo)
    else:
        show("graph_report", "--repo", repo)
    print("\nThe first start downloads recall's models, about 800 MB.", end="")
    if not show("up"):
        print("Code tools work. Until the models load, recall matches words and is at most WEAK.")

    program = shlex.quote(str(FIRSTHAND))
    print(f"\nConnect an agent (or codex, cursor, vscode, gemini):\n  {program} setup claude")
    print(f"Any other MCP host runs:\n  {program} mcp")
    if not (found := shutil.which("firsthand")) or not FIRSTHAND.samefile(found):
        print("To put `firsthand` on your PATH:")
        print(f"  mkdir -p ~/.local/bin && ln -sf {program} ~/.local/bin/")


if __name__ == "__main__":
    try:
        main()
    except FirsthandError as error:
        sys.exit(f"firsthand: {error}")
