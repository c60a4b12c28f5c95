"""Symbols and edges as they stand in answers."""

from collections.abc import Sequence

from firsthand.errors import BadInput
from firsthand.messages.code import CodeResult, Location
from firsthand.paging import Page, paginate
from firsthand_indexer.model.nodes import CODE, Link
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.view import View

MAX_DEPTH = 100
LONGEST_SOURCE_LINE = 200
# A line is shown from its start when what was found in it begins by this column.
LATEST_COLUMN = 80
LEAD_IN = 30


def checked_depth(depth: int, default: int) -> int:
    if not 0 <= depth <= MAX_DEPTH:
        raise BadInput(f"`depth` is {depth}.", f"Give one from 1 to {MAX_DEPTH}.")
    return depth or default


def location(symbol: Symbol) -> Location:
    return Location(symbol=symbol.symbol, path=symbol.path, line=symbol.line)


def candidates(found: Sequence[Symbol], limit: int, page: int, default: int) -> Page[Location]:
    """What a name could mean, when that is more than one thing."""
    return paginate(list(map(location, found)) if len(found) > 1 else [], limit, page, default)


def definition(
    symbol: Symbol,
    derivation: str = "definition",
    confidence: float = 1.0,
    depth: int = 0,
    via: str = "",
) -> CodeResult:
    return CodeResult(
        symbol=symbol.symbol,
        path=symbol.path,
        line=symbol.line,
        domain=CODE,
        derivation=derivation,
        confidence=confidence,
        kind=symbol.kind,
        signature=symbol.signature,
        doc=symbol.doc,
        end_line=symbol.end_line,
        depth=depth,
        via=via,
    )


def excerpt(line: str, column: int = 0) -> str:
    indent = len(line) - len(line.lstrip())
    text = f"…{line[column - LEAD_IN :]}" if column - indent > LATEST_COLUMN else line
    text = text.strip()
    return text if len(text) <= LONGEST_SOURCE_LINE else f"{text[:LONGEST_SOURCE_LINE]}…"


def use(view: View, link: Link, depth: int, *, outward: bool = False) -> CodeResult:
    """A site, named for the symbol that holds it; or if `outward`, for the one that it uses."""
    near, far = (link.target, link.source) if outward else (link.source, link.target)
    used = view.symbol(link.target) if outward else None
    return CodeResult(
        symbol=view.label(near),
        path=link.path,
        line=link.line,
        domain=link.domain,
        derivation=link.derivation,
        confidence=link.confidence,
        kind=link.kind,
        source_line=excerpt(view.source_line(link.path, link.line)),
        depth=depth,
        via=view.label(far),
        definition=location(used) if used else None,
    )
