"""The tags, exports and SPECIAL expressions by which Go's facts speak to Go's rules.

An export's name here holds a space or is a keyword, so no name of the program can take it.
"""

PACKAGE = "package"  # Its text is the package's name.
IMPORTS = "import"  # The packages imported under their own names, which only they can tell.

CALL = "call"  # A call or a conversion: (callee, *arguments)
INDEX = "index"  # An element, or a generic with its type stated: (operand, its element)
LITERAL_KEY = "key"  # A field in a struct, an expression in a map: (as a field, as an expression)
NAMED_TYPE = "named"  # A value of a defined type that is no struct or interface: (definition)
LEAD_FILE = "lead"  # The file that stands for a package: (package)

KEY = "_key"
ELEMENT = "_element"


def in_package(folder: str, name: str) -> str:
    """The tag of the files of a folder that export a name."""
    return f"go {folder} {name}"


def package_named(name: str) -> str:
    return f"package {name}"


def methods_of(type_key: str) -> str:
    """A TUPLE of a type's methods in one file, each LABELLED with its name and its types."""
    return f"methods {type_key}"


def needing(names: str) -> str:
    """Tag and export of the interfaces that declare just these methods, sorted and spaced; or that
    declare none, and embed an interface of this name."""
    return f"go needs {names}"


def needing_more(names: str) -> str:
    """The tag of a file with an interface whose sorted methods begin with these."""
    return f"go needs {names} ..."
