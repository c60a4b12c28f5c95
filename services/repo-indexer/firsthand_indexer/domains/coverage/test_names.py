"""From a test's name in a report to its symbol."""

import re

from firsthand_indexer.model.symbols import Symbol, symbol_id
from firsthand_indexer.snapshot.view import View


def find_test(view: View, name: str) -> Symbol | None:
    """Takes pytest's `file::Class::test`, coverage.py's `module.Class.test`, or a bare name.

    A file's path or a module's name starts wherever the tests were run, so its end is compared.
    """
    file, is_node_id, inside = name.partition("::")
    if not (is_node_id and "." in file):
        file, inside = "", name
    dotted = re.sub(r"::|\\", ".", inside)
    if exact := view.symbol(symbol_id(file, dotted)):
        return exact
    fitting = [
        symbol
        for symbol in view.named(dotted.rpartition(".")[2]) or view.named(name)
        if symbol.parent and _fits(symbol, file.replace("\\", "/"), dotted)
    ]
    if "." not in dotted and not file:
        # A lone word may be the name of a suite or a machine.
        fitting = [symbol for symbol in fitting if symbol.is_test]
    return fitting[-1] if len({(each.path, each.symbol) for each in fitting}) == 1 else None


def _fits(symbol: Symbol, file: str, dotted: str) -> bool:
    own = re.sub(r"::|\\", ".", symbol.symbol)
    if file:
        in_file = _ends_alike(symbol.path, file, "/")
        return in_file and symbol.id.partition("::")[2].startswith(dotted)
    return _ends_alike(own, dotted, ".")


def _ends_alike(first: str, second: str, separator: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return f"{separator}{longer}".endswith(f"{separator}{shorter}")
