"""How a C++ file's facts describe a use of a name."""

from typing import NamedTuple

# How a use is written.
BARE = "bare"  # `f()`; the qualifier is the class around it.
OWN = "own"  # `this->f()`; the qualifier is the class around it.
INHERITED = "inherited"  # What a method overrides; the qualifier is its class.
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
