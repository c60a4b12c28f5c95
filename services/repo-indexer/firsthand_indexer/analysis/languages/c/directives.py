"""C's preprocessor lines, read from the text, since the grammar loses many of them.

No condition is evaluated, but some code is known to be *optional*: that for systems other than
Linux, and the stand-ins for what a library lacks. It is left out of the usual build, so an edge to
it from other code is only an alternative.
"""

from __future__ import annotations

import re
from bisect import bisect_right

# Comments and strings are matched too, so that nothing inside them is.
_DIRECTIVE = re.compile(
    rb"/\*.*?\*/|//[^\n]*|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])*'"
    rb"|^[ \t]*\#[ \t]*(?P<word>\w+)[ \t]*(?P<rest>(?:/\*.*?\*/|\\\n|[^\n])*)",
    re.DOTALL | re.MULTILINE,
)
_SYSTEMS = (
    "win|win32|win64|wince|windows|msc_ver|msvc|mingw|mingw32|cygwin|apple|darwin|macos|osx|aix|"
    "sunos|solaris|os390|mvs|ibmi|pase|hpux|haiku|qnx|hurd|vms|bsd|freebsd|netbsd|openbsd|"
    "dragonfly"
)
_SYSTEM_PATH = re.compile(rf"(?:^|/)(?:{_SYSTEMS})/|(?:^|[/_-])(?:{_SYSTEMS})(?:[_-]\w+)?\.[ch]$")
_SYSTEM_MACRO = re.compile(rf"_*(?:{_SYSTEMS}|sun|cplusplus)_*|0".encode(), re.IGNORECASE)
_USUAL_MACRO = re.compile(rb"_*(?:linux|unix)_*")
_TERM = re.compile(rb"[\s(]*(!?)[\s(]*(?:defined\b[\s(]*)?(\w+)[\s)]*(?:/[*/].*)?", re.DOTALL)


def is_for_another_system(path: str) -> bool:
    return _SYSTEM_PATH.search(path) is not None


def _holds(condition: bytes) -> bool | None:
    """Whether a condition holds in the usual build, if that is known."""
    options = []
    for option in condition.replace(b"\\\n", b" ").split(b"||"):
        terms = [_term(each) for each in option.split(b"&&")]
        options.append(False if False in terms else None if None in terms else True)
    return True if True in options else None if None in options else False


def _term(text: bytes) -> bool | None:
    match = _TERM.fullmatch(text)
    if match is None:
        return None
    if _SYSTEM_MACRO.fullmatch(match[2]):
        return bool(match[1])
    if _USUAL_MACRO.fullmatch(match[2]):
        return not match[1]
    # What stands under `#ifdef HAVE_X` is as usual as its `#else`, but `#ifndef` begins a stand-in.
    return False if match[1] and match[2].startswith(b"HAVE_") else None


class Directives:
    def __init__(self, source: bytes) -> None:
        self.found = [each for each in _DIRECTIVE.finditer(source) if each["word"]]
        self._turns: list[int] = []  # The offsets where optional code begins and ends, in turn.
        branches: list[
            tuple[bool, bool]
        ] = []  # Whether each is optional, and one was sure to hold.
        for each in self.found:
            word, is_taken = each["word"], False
            if word.startswith((b"el", b"endif")) and branches:
                is_taken = branches.pop()[1]
            elif not word.startswith(b"if"):
                continue
            if word != b"endif":
                holds = (
                    None
                    if word == b"else"
                    else _holds(b"!" * word.endswith(b"ndef") + each["rest"])
                )
                is_within = bool(branches) and branches[-1][0]
                branches.append(
                    (is_within or is_taken or holds is False, is_taken or holds is True)
                )
            if (bool(branches) and branches[-1][0]) != len(self._turns) % 2:
                self._turns.append(each.end())

    def is_optional(self, offset: int) -> bool:
        return bisect_right(self._turns, offset) % 2 == 1
