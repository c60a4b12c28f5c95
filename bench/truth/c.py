"""Prints the calls that clang sees in a repository's C files, as rows for `bench.calls`.

    python -m bench.truth.c REPOSITORY FILE... [-- COMPILER OPTIONS] > truth.jsonl

It needs clang's Python bindings (`pip install libclang`). A call is of a function, a macro with
arguments or a struct's function pointer, and counts where its name is spelt: in code or among a
macro's arguments. The files are taken for one program, so a function that several of them define
for the linker is left out.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from ctypes import byref, c_uint
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from bench.calls import ELSEWHERE, Row, lines_of

clang = import_module("clang.cindex")
LINKED = "linked"  # In place of a target that another file may define.


class Program:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.calls: set[Row] = set()
        self.linked: dict[str, set[str]] = defaultdict(set)
        self.seen: set[tuple[str, int]] = set()
        self.own = cache(self._own)
        self.source = cache(lines_of)

    def read(self, file: Path, options: list[str]) -> None:
        with_macros = clang.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = clang.Index.create().parse(str(file), options, options=with_macros)
        for problem in unit.diagnostics:
            if problem.severity >= clang.Diagnostic.Error:
                print(problem, file=sys.stderr)
        before = set(self.seen)  # A header's declarations are read once.
        for top in unit.cursor.get_children():
            at = top.location
            if not (at.file and self.own(at.file.name)):
                continue
            # Each file that includes a list of macro calls may define the macro anew.
            is_macro = top.kind == clang.CursorKind.MACRO_INSTANTIATION
            if is_macro or (at.file.name, at.offset) not in before:
                self.seen.add((at.file.name, at.offset))
                for cursor in top.walk_preorder():
                    self._visit(cursor)

    def rows(self) -> Iterator[Row]:
        for row in self.calls:
            targets = (
                self.linked.get(row.name, {ELSEWHERE}) if row.target == LINKED else {row.target}
            )
            if len(targets) == 1:
                yield row._replace(target=min(targets))

    def _visit(self, cursor: Any) -> None:
        kinds = clang.CursorKind
        if cursor.kind == kinds.FUNCTION_DECL and cursor.is_definition():
            if cursor.linkage == clang.LinkageKind.EXTERNAL:
                self.linked[cursor.spelling].add(self._place(cursor))
        elif cursor.kind == kinds.MACRO_INSTANTIATION and cursor.referenced:
            self._call(cursor, self._place(cursor.referenced))
        elif cursor.kind == kinds.CALL_EXPR and (callee := cursor.referenced):
            name = next(cursor.get_children())
            if callee.kind == kinds.FIELD_DECL:
                self._call(name, self._place(callee))
            elif callee.kind == kinds.FUNCTION_DECL:
                definition = callee.get_definition()
                self._call(name, self._place(definition) if definition else LINKED)

    def _call(self, cursor: Any, target: str) -> None:
        # `location` gives the place of the outermost macro, and this that of the argument itself.
        line, column = c_uint(), c_uint()
        clang.conf.lib.clang_getFileLocation(
            cursor.location, None, byref(line), byref(column), None
        )
        path = self.own(cursor.location.file.name)
        text = self.source(self.root / path)[line.value - 1] if path else ""
        if text[column.value - 1 :].replace(" ", "").startswith(f"{cursor.spelling}("):
            self.calls.add(Row(path, line.value, cursor.spelling, target))

    def _place(self, cursor: Any) -> str:
        path = cursor.location.file and self.own(cursor.location.file.name)
        return f"{path}:{cursor.location.line}" if path else ELSEWHERE

    def _own(self, file: str) -> str:
        path = Path(file).resolve()
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    program = Program(options.repository.resolve())
    for file in options.files:
        program.read(file, sys.argv[split + 1 :])
    for row in sorted(program.rows()):
        print(json.dumps(row._asdict()))


if __name__ == "__main__":
    main()
