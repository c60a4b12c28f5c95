"""The labels of the aliases that a repository is stored under."""

from collections.abc import Iterable

# A root commit. Several repositories may share it.
ROOT = "root:"
# A `.git` folder from which something was written.
CHECKOUT = "checkout:"
# An origin that the repository has left. Another repository may take it.
FORMER = "former:"


def labelled(aliases: Iterable[str], label: str) -> list[str]:
    return [each for each in aliases if each.startswith(label)]


def origins(aliases: Iterable[str]) -> list[str]:
    """The aliases that belong to one repository alone: `remote:` and `path:`."""
    return [each for each in aliases if not each.startswith((ROOT, CHECKOUT, FORMER))]


def identifying(aliases: Iterable[str]) -> list[str]:
    """Its origins, or with none its root commits."""
    listed = list(aliases)
    return origins(listed) or labelled(listed, ROOT)
