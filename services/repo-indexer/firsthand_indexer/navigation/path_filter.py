"""The `path` argument of a search."""

from collections.abc import Collection
from fnmatch import fnmatchcase

from firsthand.errors import NotFound, quoted
from firsthand_indexer.snapshot.symbol_names import relative_path
from firsthand_indexer.snapshot.view import View


def files_under(view: View, text: str) -> Collection[str]:
    """A file, a folder's files, or else those that match a pattern at any depth."""
    # A generation that answers after an upgrade knows only its sources.
    files, path = view.files or view.sources, relative_path(view, text)
    if path == "." or not files:
        return files
    found = {each for each in files if f"{each}/".startswith(f"{path}/")}
    pattern = path.replace("**/", "*")
    patterns = (f"*/{pattern}", f"*/{pattern}/*")
    found = found or {f for f in files if any(fnmatchcase(f"/{f}", each) for each in patterns)}
    if not found:
        step = "Give a file, a folder or a pattern such as *.go; ignored files are not indexed."
        raise NotFound(f"No file of {view.root} matches the path {quoted(text)}.", step)
    return found
