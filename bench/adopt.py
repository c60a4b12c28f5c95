"""Times `adopt` beside the `git log` that it cannot do without, and waits for a rule to answer.

    python -m bench.adopt REPOSITORY

It adopts a clone, to which it adds one rule file, in a temporary home whose services are not
running yet.
"""

import argparse
import tempfile
import time
from pathlib import Path

from tests.harness import eventually, git, installed, write

RULES = """\
# Testing
- Never mock the clock in timer tests, because it hid a real overflow.
- Put each regression test beside the module that it covers.
"""
QUESTION = "Should I mock the clock in a timer test?"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    source = parser.parse_args().repository.absolute()
    with tempfile.TemporaryDirectory() as folder, installed(Path(folder, "home")) as firsthand:
        git(folder, "clone", source, "clone")
        root = write(Path(folder, "clone"), {"GEMINI.md": RULES})
        started = time.monotonic()
        git(root, "log", "--name-only", "--no-renames", "--format=%B", "--", ".")
        baseline, started = time.monotonic() - started, time.monotonic()
        found = firsthand.json("adopt", "--yes", cwd=root, env={"CLAUDE_CONFIG_DIR": folder})
        took = time.monotonic() - started
        counts = ", ".join(f"{found[it]:,} {it}" for it in ("rules", "doc_sections", "commits"))
        print(f"{git(root, 'rev-list', '--count', 'HEAD')} commits; adopted {counts}")
        print(f"adopt: {took:.1f} s, {took / baseline:.1f} times git log", flush=True)
        with firsthand.client(root) as client:

            def given(*, strong: bool) -> bool:
                answer = client.recall(QUESTION)
                first = answer.memory or (None if strong else next(iter(answer.leads), None))
                time.sleep(0.5)
                return bool(first and "mock the clock" in first.text)

            for name, strong in (("first", False), ("STRONG", True)):
                eventually(lambda strong=strong: given(strong=strong), seconds=90)
                print(f"the rule is {name} after {time.monotonic() - started:.1f} s", flush=True)


if __name__ == "__main__":
    main()
