"""Prints the calls in Xdebug's profile of a PHP program, as rows for `bench.calls --traced`.

    cd REPOSITORY
    php -d xdebug.mode=profile -d xdebug.output_dir=. -d xdebug.use_compression=0 \\
        vendor/bin/phpunit
    python -m bench.truth.php REPOSITORY cachegrind.out.* > truth.jsonl

A call counts when its line spells the function's name, or `new` for a constructor. That leaves out
closures, magic methods and calls by a name in a variable.
"""

import argparse
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from bench.calls import ELSEWHERE, Row, lines_of

# A file or a function is spelt out once, as `fn=(7) name`, and is `fn=(7)` from then on.
MENTION = re.compile(r"c?(?P<table>fl|fn)=(?P<number>\(\d+\))(?: (?P<name>.*))?")


def calls(profile: Iterable[str]) -> Iterator[tuple[str, int, str, str, int]]:
    """Each call's file and line, and the callee's name, file and first line."""
    names: dict[tuple[str, str], str] = {}
    starts: dict[str, tuple[str, int]] = {}
    seen: set[tuple[str, int, str]] = set()
    file = function = callee = ""
    for text in profile:
        if text[0].isdigit():
            line = int(text.partition(" ")[0])
            if callee:
                seen.add((file, line, callee))
            else:
                starts[function] = (file, line)
        elif mention := MENTION.match(text):
            name = names.setdefault((mention["table"], mention["number"]), mention["name"])
            if text.startswith("fl"):
                file = name
            elif text.startswith("fn"):
                function, callee = name, ""
            elif text.startswith("cfn"):
                callee = name
    return ((file, line, callee, *starts.get(callee, ("", 0))) for file, line, callee in seen)


def rows(root: Path, profile: Iterable[str]) -> Iterator[Row]:
    @cache
    def own(file: str) -> str:
        path = Path(file)
        is_own = path.is_relative_to(root) and "vendor" not in path.parts and path.is_file()
        return path.relative_to(root).as_posix() if is_own else ""

    source = cache(lines_of)
    for file, line, callee, home, start in calls(profile):
        name = re.split(r"->|::|\\", callee)[-1]
        spelt = rf"(?<![\w$]){re.escape(name)}\s*\("
        if name == "__construct":
            spelt += r"|\bnew\b"
        if own(file) and re.search(spelt, "".join(source(Path(file))[line - 1 : line])):
            yield Row(own(file), line, name, f"{own(home)}:{start}" if own(home) else ELSEWHERE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("profile", type=Path)
    options = parser.parse_args()
    with options.profile.open(errors="replace") as profile:
        for row in sorted(set(rows(options.repository.resolve(), profile))):
            print(json.dumps(row._asdict()))


if __name__ == "__main__":
    main()
