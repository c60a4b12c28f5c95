"""Rust: crates, modules, `use`, `impl` blocks, traits, and calls inside macros' arguments."""

import re
from importlib.resources import files

from firsthand_indexer.analysis.resolver.language import Language

from .items import extract
from .methods import member
from .rules import configure

_PRELUDE = files(__name__).joinpath("prelude.txt").read_text(encoding="utf-8")

RUST = Language(
    name="rust",
    extensions=(".rs",),
    extract=extract,
    configure=configure,
    member=member,
    config_names=("Cargo.toml",),
    prelude=_PRELUDE,
    builtin_members=frozenset(re.findall(r"\bfn (\w+)", _PRELUDE))
    | {"as_bytes", "clear", "cmp", "contains", "eq", "extend", "flush", "fmt", "hash", "is_empty"}
    | {"join", "len", "push", "send", "to_string"},
)
