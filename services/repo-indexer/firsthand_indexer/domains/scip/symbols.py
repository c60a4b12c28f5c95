"""What a SCIP symbol's own spelling says."""

import re
from typing import NamedTuple

_HEAD = re.compile(r"(?:(?:[^ ]|  )+ ){2}(?P<package>(?:[^ ]|  )+) (?:[^ ]|  )+ ")
_DESCRIPTOR = re.compile(
    r"(?:`(?P<escaped>(?:[^`]|``)+)`|(?P<simple>[\w+$-]+))(?P<suffix>\([^()]*\)\.|[/#.:!])"
)
# rust-analyzer writes a method of `A` as `impl#[A]name().`, or as `impl#[A][Trait]name().`.
_IMPL = re.compile(r"impl#\[(?P<type>`[^`]+`|\w+)\](?:\[(?:`[^`]+`|\w+)\])?")
# scip-typescript names a class's constructor where the text names the class.
CONSTRUCTOR = "`<constructor>`()."


class Spelling(NamedTuple):
    package: str
    names: tuple[str, ...]  # From the outermost module inwards.
    owner: str  # The class or function that holds it; empty for a module's own.


def canonical(symbol: str) -> str:
    return symbol.removesuffix(CONSTRUCTOR)


def spelling(symbol: str) -> Spelling | None:
    """None for a local, a module, a parameter, and whatever is not a SCIP symbol."""
    symbol = _IMPL.sub(r"\g<type>#", symbol)
    head = _HEAD.match(symbol)
    if head is None:
        return None
    names, suffixes, position = [], [], head.end()
    while descriptor := _DESCRIPTOR.match(symbol, position):
        name = descriptor["simple"] or descriptor["escaped"].replace("``", "`")
        names.append(name.removeprefix("<get>").removeprefix("<set>"))
        suffixes.append(descriptor["suffix"])
        position = descriptor.end()
    # A `:` ends what has no name in the text: a Python module, a numbered property of a literal.
    if position < len(symbol) or not names or suffixes[-1] in ("/", ":"):
        return None
    owner = names[-2] if len(names) > 1 and suffixes[-2] != "/" else ""
    return Spelling(head["package"], tuple(names), owner)
