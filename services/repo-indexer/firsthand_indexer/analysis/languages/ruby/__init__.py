"""Ruby: constants, open classes, mixins, and receivers inferred from what is built and passed."""

from firsthand_indexer.analysis.resolver.language import Language

from .definitions import extract
from .messages import member
from .rules import RubyRules

# Literals are instances of these, so that they carry their items and a project can reopen them.
_PRELUDE = "class Array; end; class Hash; end; class String; end; class Relation; end"

RUBY = Language(
    name="ruby",
    extensions=(".rb", ".rake", ".erb"),
    extract=extract,
    configure=lambda configs: RubyRules(),
    member=member,
    prelude=_PRELUDE,
    constructors=("initialize",),
    builtin_members=frozenset(
        {"[]", "[]=", "<<", "bytesize", "call", "clear", "close", "delete", "dup", "each"}
        | {"empty?", "fetch", "first", "freeze", "include?", "inspect", "join", "key?", "keys"}
        | {"last", "length", "map", "match?", "merge", "new", "read", "respond_to?", "size"}
        | {"split", "to_a", "to_h", "to_s", "values", "write"}
    ),
)
