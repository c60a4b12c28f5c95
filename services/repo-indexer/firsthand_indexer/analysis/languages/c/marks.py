"""The tags and exports of C's facts. C++ reads the first three, for its guesses."""


def members(owner: str, name: str) -> str:
    """The functions or methods of a name. A file's own functions have no owner."""
    return f"c member {owner} {name}"


def bases(owner: str) -> str:
    """The names that a class extends, spaced."""
    return f"c bases {owner}"


def types(name: str) -> str:
    return f"c type {name}"


def ordinary(name: str) -> str:
    """Functions, variables, macros, enumerators and typedefs, each LABELLED with its reach."""
    return f"c name {name}"


def tagged(name: str) -> str:
    """The same for the name after `struct`, `union` or `enum`."""
    return f"c tag {name}"


def declares(name: str, is_optional: bool = False) -> str:
    """The tag of the files with a prototype or an `extern` declaration of a name."""
    return f"c {'may declare' if is_optional else 'declares'} {name}"


def header(file_name: str) -> str:
    """The tag of the files of a name, in any folder."""
    return f"c file {file_name}"


# How far a definition reaches: through the linker, or only to the files that include its own.
LINKED, INCLUDED, MACRO = "linked", "included", "macro"

OPTIONAL = 2048  # The flag of a definition that the usual build leaves out; see `directives`.

# The first word of a SPECIAL expression's text.
NAME = "name"  # What a name means: its tag, then a word if it stands in optional code.
VALUE_OF = "value"  # A value of a type: (its NAME)
MACRO_ONLY = "macro"  # What a name means, if that is a macro: (its NAME)
