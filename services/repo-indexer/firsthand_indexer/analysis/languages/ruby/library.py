"""What the methods of Ruby's containers and Rails's relations do with their items."""

from . import marks

# What a method returns: one item, the same kind of container, an Array of the items, or an Array
# of what its block returns.
ITEM, SAME, ARRAY, MAPPED = "item", "same", "array", "mapped"


def _table(**results: str) -> dict[str, str]:
    return {name: result for result, names in results.items() for name in names.split()}


_ARRAY = _table(
    item="[] at delete delete_at detect fetch find first last max max_by min min_by pop "
    "sample shift",
    same="+ - & | << compact concat drop drop_while each each_with_index filter find_all flatten "
    "grep grep_v push reject reverse rotate select shuffle sort sort_by take take_while to_a uniq "
    "unshift with_index",
    mapped="collect filter_map map",
)
_RECORDS = _table(
    item="build create create! create_or_find_by find_by find_by! find_or_create_by first! last! "
    "find_or_create_by! find_or_initialize_by find_sole_by new sole take take!",
    same="all distinct eager_load group includes joins left_joins limit lock merge none not offset "
    "or order preload reload reorder unscope unscoped where",
    array="to_a",
)
RESULTS = {
    "Array": _ARRAY,
    "Hash": _table(item="[] delete fetch", same="merge reject select", array="values values_at"),
    marks.RELATION: _ARRAY | _RECORDS,
}

SAME_OBJECT = frozenset({"clone", "dup", "freeze", "itself", "presence", "reload", "tap", "extend"})
BLOCK_RESULT = frozenset({"then", "yield_self", "synchronize"})
YIELD_THEMSELVES = frozenset({"tap", "then", "yield_self"})
EVALUATORS = frozenset({"instance_eval", "instance_exec"})
YIELD_RECORDS = frozenset({"find_each", "create", "create!", "new"})
# Assertions that return the exception that they expect.
RAISED = frozenset({"assert_raises", "assert_raise", "must_raise"})
KNOWN = frozenset({"new", "class", "instance", "allocate"}).union(
    SAME_OBJECT, BLOCK_RESULT, *RESULTS.values()
)

_OTHER_POSITIONS = {
    **dict.fromkeys(("inject", "reduce"), (1,)),
    **dict.fromkeys(("sort", "max", "min"), (0, 1)),
    **dict.fromkeys(("each_slice", "each_cons", "each_index", "find_in_batches", "zip"), ()),
}


def item_positions(kind: str, method: str) -> tuple[int, ...]:
    """Which parameters of the block of a container's method receive an item."""
    if kind == "Hash":
        return (0,) if method in ("each_value", "transform_values") else (1,)
    return _OTHER_POSITIONS.get(method, (0,))
