"""How a by-name file's facts describe a use, and what they offer to other files."""

from typing import NamedTuple

PACKAGE = "package"  # The export whose text the file's dotted names begin with.

# How a use is written.
BARE = "bare"  # `f()`; the qualifier is the class around it.
OWN = "own"  # `this.f()`; the qualifier is the class around it.
INHERITED = "inherited"  # `super.f()`; the qualifier is the class around it.
QUALIFIED = "qualified"  # `A::f()`, or `a.f()` where `a` was declared an `A`.
MEMBER = "member"  # `a.f()` where nothing is known of `a`.
TYPE = "type"


class Use(NamedTuple):
    form: str
    name: str
    qualifier: str = ""
    arguments: str = ""  # How many are passed, where that is known.

    def text(self) -> str:
        return "\t".join(self)

    @staticmethod
    def read(text: str) -> "Use":
        return Use(*text.split("\t"))


def members(family: str, owner: str, name: str) -> str:
    """Tag and export of a member's definitions. A file's own functions have no owner."""
    return f"{family} member {owner} {name}"


def bases(family: str, owner: str) -> str:
    """Tag and export of the names that a class extends or implements, spaced."""
    return f"{family} bases {owner}"


def types(family: str, name: str) -> str:
    """Tag and export of the classes and other types of a name."""
    return f"{family} type {name}"
