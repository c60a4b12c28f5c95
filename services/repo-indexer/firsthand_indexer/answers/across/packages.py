"""Where one repository uses the packages that another publishes.

The resolver sees one repository, so these uses are found from import statements and the names that
they bind.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS, is_test_path
from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.nodes import CODE, CONFIG, Link
from firsthand_indexer.model.packages import Package, spelling
from firsthand_indexer.model.symbols import CALLS, IMPORTS, REFERENCES, RESOLVED, Symbol
from firsthand_indexer.snapshot.code_view import Snapshot, innermost
from firsthand_indexer.snapshot.neighbour import Neighbour
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.syntax.grammars import grammar_name
from firsthand_indexer.syntax.text import source_of
from firsthand_indexer.syntax.trees import parse_file

IMPORTED = 0.85
BY_NAME = 0.5

# A statement that imports the module `ROOT`, or one below it, in each language.
_SCRIPT = (
    r"""(?:\b(?:import|export)\b[^;'"(=]*"""
    r"""|\b(?:const|let|var)\b[^;='"]*=\s*(?:require|await import)\()"""
    r"""['"]ROOT(?:/[^'"]*)?['"]"""
)
_JVM = r"^\s*import\s+(?:static\s+)?ROOT\b[^\n]*"
_STATEMENTS = {
    ".py": r"^\s*(?:from\s+ROOT\b[\w.]*\s+import\s+(?:\([^)]*\)|[^\n]*)|import\s+ROOT\b[^\n]*)",
    ".go": r"""^\s*(?:import\s+)?(?:[\w.]+\s+)?"ROOT"\s*$""",
    ".rs": r"^\s*(?:pub\s+)?use\s+ROOT\b[^;]*|\bROOT(?=::)",
    ".java": _JVM,
    ".kt": _JVM,
    ".cs": r"^\s*(?:global\s+)?using\s+(?:static\s+)?ROOT\s*;",
    ".php": r"^\s*use\s+ROOT\b[^;]*",
    ".rb": r"\bROOT(?=::|\.)",
}
_WORD = re.compile(rb"(\w+)(?=(\s*(?:<[\w, ]*>)?\()?)")
# What a word is a member of: the `a` of `a.` and of `a(b).`, or a closing bracket.
_OWNER = re.compile(rb"(?:\b(\w+)(?:\([^()]*\))?|([)\]]))\s*(?:\??\.|::|->)\s*$")
_LONGEST_OWNER = 120
# `a = new Type(`, `a: Type` and Go's `a := pkg.NewType(`; then `Type a`.
_DECLARATIONS = (
    r"\b(?P<name>\w+)(?: ?:?= ?|: | )(?:new |await |[&*])?"
    r"(?:\w+(?:\.|::))*?(?:New)?(?P<type>[A-Z]\w*)",
    r"\b(?P<type>[A-Z]\w*)(?:<[^<>]*>)? \$?(?P<name>[a-z_]\w*)",
)


class _Use(NamedTuple):
    """A name in a file that imports the package."""

    link: Link  # Without a target. Its detail is what the name is a member of.
    is_imported: bool  # It is bound by such an import, or follows a name that is.
    owners: frozenset[str]  # The imported names that what it is a member of was made from.


_Uses = Mapping[str, Sequence[_Use]]
_SCANNED: WeakKeyDictionary[Snapshot, dict[tuple[str, tuple[str, ...]], _Uses]] = (
    WeakKeyDictionary()
)


def published(provider: Neighbour, user: Neighbour, *, declared_only: bool) -> list[Package]:
    """The provider's packages that the user's manifests name; or else all that it may import."""
    own = {each.name for each in user.border(CONFIG).offers}
    found = (each for each in provider.border(CONFIG).offers if each.name not in own)
    return [each for each in found if not declared_only or _is_declared(each, user)]


def uses(
    provider: Neighbour, user: Neighbour, packages: Sequence[Package], symbols: Iterable[Symbol]
) -> Iterator[Link]:
    """Edges from the user's code to some of the provider's symbols."""
    offered: Sequence[Package] = provider.border(CONFIG).offers
    for symbol in symbols:
        package = _package_of(symbol.path, offered)
        if (
            package not in packages
            or package is None
            or symbol.kind == "module"
            or is_test_path(symbol.path)
        ):
            continue
        parent = provider.view.symbol(symbol.parent)
        root = _root(symbol, package, provider.view)
        if parent is None or parent.kind in CALLABLE_KINDS or not root:
            continue
        if not _is_declared(package, user) and not spelling(root).startswith(
            spelling(package.name)
        ):
            continue
        for site in _sites(user.view, root, package.extensions).get(symbol.name, ()):
            if confidence := _confidence(site, symbol, parent, provider.view):
                derivation = "package" if confidence >= RESOLVED else "name"
                yield site.link._replace(
                    target=symbol.id, detail="", derivation=derivation, confidence=confidence
                )


def _is_declared(package: Package, user: Neighbour) -> bool:
    return spelling(package.name) in user.border(CONFIG).needs


def _package_of(path: str, packages: Sequence[Package]) -> Package | None:
    holding = (e for e in packages if path.startswith(e.folder) and path.endswith(e.extensions))
    return max(holding, key=lambda each: len(each.folder), default=None)


def _root(symbol: Symbol, package: Package, view: View) -> str:
    """What an import of the symbol starts with."""
    inside = symbol.path.removeprefix(package.folder)
    match symbol.path.rpartition(".")[2]:
        case "py":
            return re.split(r"[/.]", re.sub(r"^(?:src|lib)/", "", inside))[0]
        case "go":
            return f"{package.name}/{inside}".rpartition("/")[0]
        case "rs":
            return package.name.replace("-", "_")
        case "rb":
            return re.split(r"[.#]", symbol.id.partition("::")[2])[0]
        case "java" | "kt" | "cs" | "php":
            declared = re.search(
                rb"(?m)^\s*(?:package|namespace)\s+([\w.\\]+)", _source(view, symbol.path)
            )
            return declared[1].decode() if declared else ""
    return package.name


def _confidence(site: _Use, symbol: Symbol, parent: Symbol, view: View) -> float:
    if parent.kind in CLASS_KINDS:
        is_its_own = parent.name in site.owners or (site.is_imported and symbol.kind in CLASS_KINDS)
        return IMPORTED if is_its_own else BY_NAME if site.link.detail else 0
    if not site.is_imported:
        return 0
    # A package may define a name twice, and export only one of them.
    rivals = (
        each
        for each in view.named(symbol.name)
        if each.path != symbol.path and each.parent.endswith("::") and not is_test_path(each.path)
    )
    is_apart = symbol.path.endswith((".go", ".java", ".kt", ".cs", ".php"))
    return BY_NAME if any(rivals) and not is_apart else IMPORTED


def _sites(view: View, root: str, extensions: tuple[str, ...]) -> _Uses:
    known = _SCANNED.setdefault(view.snapshot, {})
    if (root, extensions) not in known:
        found: dict[str, list[_Use]] = {}
        for path in sorted(each for each in view.sources if each.endswith(extensions)):
            if root.encode() in (source := _source(view, path)):
                for name, site in _in_file(view, path, source, root):
                    found.setdefault(name, []).append(site)
        known[root, extensions] = found
    return known[root, extensions]


def _source(view: View, path: str) -> bytes:
    try:
        return source_of(read_file(view.root / path))
    except OSError:
        return b""


def _in_file(view: View, path: str, source: bytes, root: str) -> Iterator[tuple[str, _Use]]:
    pattern = _STATEMENTS.get("." + path.rpartition(".")[2], _SCRIPT).replace(
        "ROOT", re.escape(root)
    )
    statements = list(re.finditer(pattern.encode(), source, re.MULTILINE))
    if not statements:
        return
    spelt = b" ".join(each[0] for each in statements).decode()
    bound = {word: word for word in re.findall(r"\w+", spelt)}
    bound |= {alias: name for name, alias in re.findall(r"(\w+)(?: as |:\s+)(\w+)", spelt)}
    # These bring in every name without spelling it.
    is_open = path.endswith(".cs") or bool(re.search(r"(?:import |\.|::)\*(?! as)", spelt))
    made: dict[str, set[str]] = {}
    for pattern in _DECLARATIONS:
        for each in re.finditer(pattern, source.decode()):
            made.setdefault(each["name"], set()).add(bound.get(each["type"]) or each["type"])
    tree = parse_file(path, source) if grammar_name(path) else None
    symbols = view.symbols_in(path)
    resolved = {(e.line, e.column) for e in view.edges_of(path) if e.confidence >= RESOLVED}
    line, counted = 1, 0
    for found in _WORD.finditer(source):
        start, end = found.span()
        node = tree.descendant_for_byte_range(start, end) if tree else None
        if node and not re.search("identifier|constant|name", node.type):
            continue
        line, counted = line + source.count(b"\n", counted, start), start
        column = len(source[source.rfind(b"\n", 0, start) + 1 : start].decode(errors="replace"))
        holder = innermost(symbols, line)
        if (
            holder is None
            or (line, column) in resolved
            or (holder.line, holder.column) == (line, column)
        ):
            continue
        before = _OWNER.search(source, max(0, start - _LONGEST_OWNER), start)
        owner, name = (before[1] or before[2]).decode() if before else "", found[0].decode()
        is_statement = any(each.start() <= start < each.end() for each in statements)
        kind = CALLS if found[2] else IMPORTS if is_statement else REFERENCES
        link = Link(holder.id, "", kind, CODE, "", 0, path, line, owner, column)
        is_imported = owner in bound if owner else is_open or name in bound
        owners = frozenset({bound.get(owner, owner), *made.get(owner, ())})
        yield name if owner else bound.get(name, name), _Use(link, is_imported, owners)
