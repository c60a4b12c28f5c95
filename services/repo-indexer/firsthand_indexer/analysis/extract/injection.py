"""Calls that are given a class and return an instance of it, as `inject(Mailer)` does.

They are libraries', so only their name tells. Where the callee's own result is known, that counts.
"""

import re

# Of dependency injectors and service containers, and of ORMs that load one row.
INJECTORS = frozenset(
    {"inject", "get", "resolve", "instance", "provide", "useService", "useInjection"}
    | {"getAsync", "aget", "Depends", "get_object_or_404"}
)
_CLASS_NAME = re.compile(r"(?:\w+\.)*[A-Z][A-Z\d]*[a-z]\w*")


def is_class_name(text: str) -> bool:
    return _CLASS_NAME.fullmatch(text) is not None
