"""Resolver tests: a few files of source, with the expected edges marked in them.

    --- app.py
    from lib import helper      #> imports lib, imports lib.helper
    helper().run()              #> calls lib.helper, calls? lib.Job.run

A marker (`#>` or `//>`) lists the edges on its line as a kind and the target's dotted name. A `?`
after the kind means a guess. Calls are always compared in full, so a line without a marker asserts
that it has none; any other kind is compared in full once one marker names it.
"""

import re
from textwrap import dedent

from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.parsing import is_config, language_of, parse
from firsthand_indexer.analysis.project import Project
from firsthand_indexer.model.symbols import CALLS, RESOLVED

MARKER = re.compile(r"(?:#|//)> *(.*?) *(?:\*/\}?)?$")


def split(text):
    """The files of a text, by the `--- path` line above each."""
    _, *pieces = re.split(r"^--- (\S+)\n", dedent(text), flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def project_of(files):
    """Facts go through their stored form, as they do in the indexer."""
    parsed = [
        parse(path, text.encode())
        for path, text in files.items()
        if language_of(path, text.encode())
    ]
    configs = {
        path: text.encode() for path, text in files.items() if is_config(path, text.encode())
    }
    return Project([FileFacts.from_bytes(each.to_bytes()) for each in parsed], configs)


def resolved(text):
    """Each file's resolution, by path."""
    project = project_of(split(text))
    return {path: project.resolve(path) for path in project.files}


def symbols(text):
    """Every symbol, by its dotted name."""
    return {each.symbol: each for file in resolved(text).values() for each in file.symbols}


def check(text, *, overloads=False):
    """With `overloads`, the second definition of a name is marked as `name#2`, and so on."""
    files = split(text)
    expected = set()
    for path, source in files.items():
        for number, line in enumerate(source.split("\n"), 1):
            if marker := MARKER.search(line):
                expected |= {(path, number, *each.split(None, 1)) for each in marker[1].split(",")}
    kinds = {CALLS} | {kind.rstrip("?") for _, _, kind, _ in expected}

    project = project_of(files)
    assert not [note for file in project.files.values() for note in file.notes]
    resolutions = [project.resolve(path) for path in project.files]
    names = {symbol.id: symbol.symbol for file in resolutions for symbol in file.symbols}
    if overloads:
        names = {key: name + "".join(re.findall(r"#\d+$", key)) for key, name in names.items()}
    actual = {
        (file.path, edge.line, edge.kind + "?" * (edge.confidence < RESOLVED), names[edge.target])
        for file in resolutions
        for edge in file.edges
        if edge.kind in kinds
    }
    problems = [
        f"{path}:{line}: {label} {kind} {target}    | {files[path].splitlines()[line - 1].strip()}"
        for label, edges in (("missing", expected - actual), ("unexpected", actual - expected))
        for path, line, kind, target in sorted(edges)
    ]
    assert not problems, "\n" + "\n".join(problems)
