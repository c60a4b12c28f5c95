"""How code touches a table, and how far each way of finding that out is trusted."""

from typing import NamedTuple

DEFINE = "define"

# Stands in a statement for whatever the code computes there.
HOLE = "_hole_"

# These rank the derivations; they are not fitted probabilities.
CONFIDENCE = {
    "sql": 0.95,  # A statement that sqlglot parsed.
    "orm_model": 0.95,  # A class that maps to the table.
    "orm": 0.9,  # A query or a write through such a class.
    "sql_constant": 0.9,  # A use of a constant that holds a parsed statement.
    "named_query": 0.85,  # A call by the name that a statement has in a SQL file.
    "query_builder": 0.85,  # The name that a builder's query starts from.
    "sql_fragment": 0.6,  # A name after FROM, JOIN, INTO or UPDATE in text that does not parse.
    "orm_reference": 0.5,  # A model that is only named, as in an annotation.
    "name_in_string": 0.4,
    "name": 0.2,
}


class Access(NamedTuple):
    table: str
    access: str
    derivation: str
    line: int
    plain: bool = True
    """Whether it is plainly SQL. "Select one from below" parses too."""
