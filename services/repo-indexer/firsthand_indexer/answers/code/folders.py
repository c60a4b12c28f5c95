"""A folder, where a question may name one in place of a symbol."""

from collections import Counter

from firsthand.messages.code import FolderEntry, Location
from firsthand_indexer.model.nodes import FILE
from firsthand_indexer.model.symbols import Symbol, symbol_id
from firsthand_indexer.navigation.changes.symbols import PACKAGE_FILES
from firsthand_indexer.snapshot import symbol_names as naming
from firsthand_indexer.snapshot.view import View


def named(view: View, text: str) -> str | None:
    """How the paths inside it begin. A definition or a file of the same name comes first."""
    if not text.strip():
        return None
    path = naming.relative_path(view, text)
    if path == ".":
        return ""
    folder = f"{path}/"
    if text.rstrip().endswith("/"):
        rivals = []
    elif "/" in text:
        rivals = [each for each in view.matches(text) if each.path.startswith(f"{path}.")]
    else:
        rivals = [e for e in view.matches(text) if e.parent or not e.path.startswith(folder)]
    return folder if not rivals and any(each.startswith(folder) for each in view.files) else None


def package(view: View, folder: str) -> Symbol | None:
    """The module that is named for the folder."""
    beginnings = tuple(f"{folder}{name}." for name in PACKAGE_FILES)
    paths = [path for path in view.sources if path.startswith(beginnings)]
    return view.symbol(symbol_id(min(paths, key=lambda path: (len(path), path)))) if paths else None


def location(folder: str) -> Location:
    return Location(symbol=FILE + (folder or "./"), path=folder or "./", line=1)


def entries(view: View, folder: str) -> list[FolderEntry]:
    """What lies directly in it, folders first."""
    below = (path.removeprefix(folder) for path in view.files if path.startswith(folder))
    sizes = Counter("".join(path.partition("/")[:2]) for path in below)
    names = sorted(sizes, key=lambda name: (not name.endswith("/"), name))
    return [FolderEntry(name=name, files=sizes[name]) for name in names]
