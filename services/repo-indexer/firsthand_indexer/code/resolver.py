"""Turns one file's definitions into symbols, and its sites into edges."""

from __future__ import annotations

import re

from . import facts
from .facts import FileFacts
from .graph import Resolution, Symbol, symbol_id
from .index import Reader
from .language import Language, Rules

_REPEAT_MARK = re.compile(r"#\d+")


def resolve(file: FileFacts, reader: Reader, language: Language, rules: Rules) -> Resolution:
    symbols = _symbols(file, rules.module_name(reader, file))
    return Resolution(file.path, symbols, (), reader.reads())


def _symbols(file: FileFacts, module: str) -> tuple[Symbol, ...]:
    symbols = []
    for each in file.definitions:
        dotted = _REPEAT_MARK.sub("", each.key) if "#" in each.key else each.key
        symbol = Symbol(
            symbol_id(file.path, each.key),
            f"{module}.{dotted}" if module and dotted else module or dotted or each.name,
            each.name if each.key else module.rpartition(".")[2] or each.name,
            each.kind,
            file.path,
            each.line,
            each.column,
            each.start_line,
            each.end_line,
            each.signature,
            each.doc,
            symbol_id(file.path, each.parent) if each.key else "",
            bool(each.flags & facts.TEST),
        )
        symbols.append(symbol)
    return tuple(symbols)
