"""The SPECIAL expressions, flags and exports by which these languages' facts speak to their rules.

The text of an expression is its operation, a space, and what the comment calls its text.
"""

from firsthand_indexer.analysis.facts import SPECIAL, Expression, FileFacts

JAVA, KOTLIN, CSHARP = "java", "kotlin", "csharp"
# Languages of one family call each other.
FAMILIES = {JAVA: (JAVA, KOTLIN), KOTLIN: (JAVA, KOTLIN), CSHARP: (CSHARP,)}

# A context is a chain of links, from the innermost out. It says where a bare name is looked for.
NAMESPACE = "namespace"  # The last link. text: the package or namespace.
IN_CLASS = "class"  # text: STATIC_SIDE where there is no instance yet; (class, outer link)
STATIC_SIDE = "static"
WITH = "with"  # An implicit receiver of Kotlin's. text: its label; (value, outer link)
LOCAL = "local"  # A local function or class: (definition, outer link)
VARIABLE = "variable"  # A local variable that has the called name: (value, outer link)

# Types.
TYPE = "type"  # text: a name, and in C# `/` and its number of arguments; (context, [qualifier])
OF = "of"  # A value of a type: (type, *type arguments)
KNOWN = "known"  # A value of a type of the prelude. text: its name; (*type arguments)
DECLARED = "declared"  # The first of some types that the project declares: (*types)
NULLABLE = "nullable"  # (value)
PRESENT = "present"  # The opposite: (value)
STRUCTURE = "structure"  # A function type or tuple. text: its kind and its parts' names; (*parts)
OWN = "own"  # A value of a class, as its own code sees it: (class)
ONLY = "only"  # A type, if it is of a kind. text: `interface` or `class`; (type)
OTHER_PARTS = "parts"  # The bases that the other parts of a partial class state: (class)

# Values.
IMPORT = "import"  # text: a dotted name.
NAME = "name"  # text: a name; (context)
MEMBER = "member"  # text: a name; (context, owner)
ASSIGNED = "assigned"  # The same, where it is written to.
THIS = "this"  # text: a label, if any; (context)
SUPER = "super"  # The bases of the innermost class: (context)
BOTH = "both"  # A value that a test has narrowed: (type tested for, value)
EITHER = "either"  # What several branches have in common: (*values)
ARITHMETIC = "arithmetic"  # (left, right, what an operator of the left's class would give)
PART = "part"  # What destructuring takes. text: a position; (value)

# Calls. An argument may be LABELLED. Each means the chosen overloads, and has a RESULT.
FUNCTION = "function"  # text: a name; (context, *arguments)
METHOD = "method"  # text: a name; (context, receiver, *arguments)
IMPLIED = "implied"  # The same, for a name that syntax implies, as `a[b]` does `get`.
NEW = "new"  # (value of the class, *arguments)
CHAINED = "chained"  # The same, for `this(...)` and `super(...)`.
REFERENCE = "reference"  # `a::f`. text: a name; (context, receiver or UNKNOWN, expected type)
CALLS = (FUNCTION, METHOD, IMPLIED, NEW, CHAINED, REFERENCE)
RESULT = "result"  # (call)
EXPECTED = "expected"  # The type that a call takes. text: a position from its end; (call)
KEYWORD = "keyword"  # The property that a constructor's argument names. text: its name; (call)

# Function literals.
LAMBDA = "lambda"  # text: its number of parameters and its body's form; (result, *stated types)
TASK = "task"  # What an `async` one gives: (result)
PARAMETER = "parameter"  # text: a position, RECEIVER or RETURNED; (function type, [otherwise])
ANY_COUNT, AT_MOST_ONE = "*", "?"
GIVES_VALUE, GIVES_NOTHING, ASYNC = "value", "nothing", "async"

# The parts of a STRUCTURE, and the labels of parameters and arguments.
FUNCTION_TYPE, TUPLE_TYPE, NULL_TYPE = "->", "()", "null"
RECEIVER, RETURNED = "this", "return"
TRAILING, SPREAD = "{}", "*"
INDEXER, IMPLICIT_OPERATOR = "this[]", "implicit operator"

# Flags of a definition, above those of `facts`.
PRIVATE = 1 << 16
ABSTRACT = 1 << 17
CONSTRUCTOR = 1 << 18
EXTENSION = 1 << 19  # Its first parameter is its receiver.
OVERRIDE = 1 << 20  # It may override a class's member, and not only an interface's.
EXPLICIT = 1 << 21  # No call names it: C#'s `void I.F()`, or what Kotlin deprecates as hidden.
PARTIAL = 1 << 22
OBJECT = 1 << 23  # Its name also stands for its one instance.
ACCESSORS = 1 << 24  # Java calls it as a method: a Kotlin property, a record's or Lombok's field.
PLATFORM = 1 << 25  # Kotlin's `actual`.
FOREIGN = 1 << 26  # A type of which only the name is known.

# An export is an OUTSIDE expression whose text has a line for each key or dotted name.
PACKAGE = "the package"
WILDCARDS = "import *"
GLOBAL_USINGS = "global using"


def imported(name: str) -> str:
    return f"import {name}"


def companion(key: str) -> str:
    return f"companion {key}"


def renamed(parent: str, name: str) -> str:
    """The export of the members that Kotlin's `JvmName` gives another name in Java."""
    return f"renamed {parent} {name}"


def partial(key: str) -> str:
    """The export that gives the name under which all parts of a class are offered."""
    return f"partial {key}"


def anonymous(base: str) -> str:
    """The name of an anonymous class."""
    return f"new {base}"


def operator(sign: str) -> str:
    return f"operator {sign}"


def extension(name: str) -> str:
    """The name under which a C# extension method is offered to its namespace."""
    return f"+{name}"


def tag(language: str, name: str) -> str:
    """For the files that offer a dotted name."""
    return f"{FAMILIES[language][0]} {name}"


def any_package(language: str, dotted: str) -> str:
    """For the files that offer a name under any package. It spares a search of every import."""
    return tag(language, f"*.{dotted.rpartition('.')[2]}")


def read(expression: Expression) -> tuple[str, str]:
    """An expression's operation and text. One that is not SPECIAL has neither."""
    operation, _, text = expression[1].partition(" ") if expression[0] == SPECIAL else ("", "", "")
    return operation, text


def lines(file: FileFacts, index: int | None) -> list[str]:
    return [] if index is None else str(file.expressions[index][1]).split("\n")
