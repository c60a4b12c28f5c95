"""The tags, exports and SPECIAL expressions by which Rust's facts speak to Rust's rules.

A *scope* is a definition that holds names: a file's module, an inline module, an enum, or a
function with items of its own.
"""

# Rust's three tables of names. An import has its name in whichever of them its target has.
TYPE, VALUE, MACRO = "type", "value", "macro"
IMPORT, ANY = "import", "any"
PUBLIC = "pub"  # The label of a name that a glob from outside its module brings.

# The first word of a SPECIAL expression's text. Any others are named after the colon.
NAME = "name"  # A path's first segment: its table and name; (*the scopes around it)
PATH = "path"  # A later segment: its table and name; (what stands before it)
FILE = "file"  # The module that `mod a;` loads: its name, its inline modules and its `#[path]`.
APPLIED = "applied"  # A value of a type: (path, *arguments, *LABELLED associated types)
CALL = "call"  # (callee, *arguments)
CHOSEN = "chosen"  # The implementation that a first argument selects: (PATH, argument)
PART = "part"  # A field in a pattern or a literal: its name; (struct or variant, subject)
ASSOCIATED = "associated"  # An associated type of a value, such as `Item`: its name; (value)
TRIED = "tried"  # What `?` gives: (value)
AWAITED = "awaited"  # (value)
MERGED = "merged"  # One type, of which each operand may know a part: (*values)
FILLED = "filled"  # A container after something was put into it: (container, item)

BLANKET = "*"  # In place of a type's name, in `impl<T> Trait for T`.


def entry(scope: str, table: str, name: str) -> str:
    """What a name means in a scope, each meaning LABELLED with its visibility."""
    return f"{scope} {table} {name}"


def globs(scope: str) -> str:
    return f"{scope} *"


def field(owner: str, name: str) -> str:
    """A field of a struct or a variant: its definition, or if it has only a position, its type."""
    return f"{owner} field {name}"


def imported(name: str) -> str:
    """Exported by a file that imports a name or implements a trait of that name, in any scope."""
    return f"imported {name}"


def impls_for(type_name: str) -> str:
    """Tag and export of `impl` blocks: each a TUPLE of type, trait and LABELLED members."""
    return f"rust impl {type_name}"


def impls_of(trait_name: str) -> str:
    return f"rust implements {trait_name}"


def aliases_of(type_name: str) -> str:
    """Tag and export of the other names that a type is given, under which an `impl` may stand."""
    return f"rust alias {type_name}"


def loads(stem: str) -> str:
    """Tag and export of `mod stem;`: each a TUPLE of the declaring scope and the FILE."""
    return f"rust mod {stem}"


def macro(name: str) -> str:
    """Tag and export of a `macro_rules!`, which is visible by its place in the text."""
    return f"rust macro {name}"
