"""Counts the files that were not indexed, and decides whether answers are `partial`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from firsthand.messages.code import Skipped
from firsthand.messages.common import State
from firsthand_indexer.files.listing import Inventory
from firsthand_indexer.snapshot.store.segment import Segment

# A language matters, and so does what could not be read, from this share of the source files.
SHARE_THAT_MATTERS = 0.2
# A stray script or two never matter, however small the repository.
FILES_THAT_MATTER = 3
UNPARSED_LANGUAGES = {
    "clj": "Clojure",
    "cr": "Crystal",
    "dart": "Dart",
    "erl": "Erlang",
    "elm": "Elm",
    "ex": "Elixir",
    "f90": "Fortran",
    "fs": "F#",
    "groovy": "Groovy",
    "hs": "Haskell",
    "jl": "Julia",
    "lua": "Lua",
    "m": "Objective-C or MATLAB",
    "ml": "OCaml",
    "nim": "Nim",
    "pl": "Perl",
    "pm": "Perl",
    "r": "R",
    "scala": "Scala",
    "sol": "Solidity",
    "swift": "Swift",
    "vb": "Visual Basic",
    "zig": "Zig",
}
# Nobody wrote these by hand, so no answer is the poorer for them.
_NOT_SOURCE = {("binary",), ("minified",)}


@dataclass(frozen=True)
class Condition:
    state: State = State.BUILDING
    cause: str = ""
    languages: Mapping[str, int] = field(default_factory=dict)
    skipped: tuple[Skipped, ...] = ()


def _unparsed_languages(inventory: Inventory) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    for extension, language in UNPARSED_LANGUAGES.items():
        if found := inventory.by_extension.get(extension):
            paths.setdefault(language, []).extend(found)
    return paths


def assess(
    inventory: Inventory,
    segments: Mapping[str, Segment],
    unreadable: Mapping[str, str],
) -> Condition:
    unparsed = _unparsed_languages(inventory)
    noted = {path: each.reading for path, each in segments.items() if each.reading.notes}
    skipped = [Skipped(path=path, reason=why) for path, why in inventory.skipped]
    skipped += [Skipped(path=path, reason=why) for path, why in unreadable.items()]
    skipped += [
        Skipped(path=path, reason="; ".join(each.notes), partly=not each.skipped)
        for path, each in noted.items()
    ]
    for language, paths in unparsed.items():
        path = paths[0] if len(paths) == 1 else f"{len(paths):,} files"
        skipped.append(Skipped(path=path, reason=f"{language} is not parsed"))
    languages = Counter(each.reading.language for each in segments.values())
    languages.subtract(each.language for each in noted.values() if each.skipped)
    missing = {f"in {name}, which is not parsed": len(paths) for name, paths in unparsed.items()}
    missing["could not be read"] = len(unreadable) + sum(
        each.skipped and each.notes not in _NOT_SOURCE for each in noted.values()
    )
    state, cause = _verdict(languages.total(), missing)
    skipped.sort(key=lambda each: (each.partly, each.path))
    return Condition(state, cause, dict((+languages).most_common()), tuple(skipped))


def _verdict(read: int, missing: Mapping[str, int]) -> tuple[State, str]:
    total = read + sum(missing.values())
    threshold = max(SHARE_THAT_MATTERS * total, FILES_THAT_MATTER if read else 1)
    gaps = [f"{count:,} {what}" for what, count in sorted(missing.items()) if count >= threshold]
    if gaps:
        return State.PARTIAL, f"Of {total:,} source files, these are left out: {'; '.join(gaps)}."
    if not read:
        return State.EMPTY, "It has no source files in a language that is parsed."
    return State.READY, ""
