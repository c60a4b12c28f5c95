"""The tags, exports and SPECIAL expressions by which Ruby's facts speak to Ruby's rules.

Classes are open, so they are known by their full names and not by a definition. A *holder* is one
table of methods: `Shop::Cart#` for a class's instances, and `Shop::Cart.` for the class itself.
"""

INSTANCE, SINGLETON = "#", "."
OBJECT = "Object"  # The class of the top level.
EXAMPLES = "RSpec::Core::ExampleGroup"  # The base of every outermost `describe`.
# The name of a class that has none is its file's path, this mark, and its key.
ANONYMOUS = "\0"

# The first word of a SPECIAL expression's text. Any others are named after the colon.
CONSTANT = "constant"  # A bare constant: its name, then the classes around it, innermost first.
NESTED = "nested"  # `A::B`: its name; (A)
RESULT = "result"  # What a call returns: (its MEMBER, its block's value, its first argument)
YIELDED = "yielded"  # A block's parameter: its position; (the call's MEMBER)
PASSED = "passed"  # A method's parameter: its position or keyword, and the method's key.
FIELD = "field"  # An instance variable: its name; (self)
CONTAINER = "container"  # An Array, a Hash or a Relation: which; (its items)
ITEM = "item"  # An item of a container: its position, if that is known; (container)
INSTANCE_OF = "instance"  # An instance of a class: (class)
BUILT = "built"  # The class that `new` is sent to: (receiver)

BLOCK_SELF = "self"  # In place of a position: the object that a block is evaluated in.
RELATION = "Relation"  # The prelude's class for a query of an ORM, a container of records.
ITEMS = "items"  # The type variable that a container's items are bound to.

# How a class names a base.
SUPERCLASS, INCLUDE, PREPEND, EXTEND = "superclass", "include", "prepend", "extend"
LENDS = "lends"  # A module with which this one extends each class that includes it.
CLASS_METHODS = "::ClassMethods"  # What a module lends by convention.


def constant(full_name: str) -> str:
    """A constant's definitions. A class that is only implied by `class A::B` has none."""
    return f"ruby {full_name}"


def member(holder: str, name: str) -> str:
    """A method's definitions, or the values of an instance variable."""
    return f"ruby {holder}{name}"


def method_named(name: str) -> str:
    """The tag of the files that give any named class a method of this name."""
    return f"ruby method {name}"


def bases(full_name: str) -> str:
    """A TUPLE of a class's bases, each LABELLED with how it is named."""
    return f"ruby bases {full_name}"


def heirs(last_name: str) -> str:
    """The classes that inherit from or include something of this name."""
    return f"ruby heirs {last_name}"


def passes(name: str) -> str:
    """The calls that pass values to a method: each a TUPLE of its MEMBER and its arguments."""
    return f"ruby passes {name}"


def yields(key: str, position: int | str) -> str:
    """What a method passes to its block."""
    return f"ruby yields {key} {position}"


def feature(name: str) -> str:
    """The tag of a file that `require` can load under a name."""
    return f"ruby feature {name}"


def last_name(full_name: str) -> str:
    return full_name.rpartition("::")[2]
