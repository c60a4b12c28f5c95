"""Python.

A receiver is typed by annotations, constructors, attributes, properties, descriptors, stated or
inferred results, `Self`, type variables, overloads, `cast`, `with`, `await`, `except`, iteration,
unpacking and the standard containers. A local is what was last assigned on any path, narrowed by
`isinstance` and `match`. Fixtures come from the class, the module, `conftest.py` and
`pytest_plugins`, and include autouse ones, `usefixtures` and `setUp`.
"""

import io
import re
from importlib.resources import files

from firsthand_indexer.analysis.resolver.language import Language

from .rules import configure
from .statements import extract

_COMMON_TYPES = (dict, list, set, str, bytes, io.StringIO, re.Pattern, re.Match)

PYTHON = Language(
    name="python",
    extensions=(".py", ".pyi", ".pyw", ".ipynb"),
    extract=extract,
    configure=configure,
    config_names=("pyproject.toml", "setup.cfg", "pytest.ini"),
    prelude=files(__name__).joinpath("prelude.txt").read_text(encoding="utf-8"),
    constructors=("__init__", "__new__"),
    call_method="__call__",
    item_method="__getitem__",
    sequence="Sequence",
    awaitable="Awaitable",
    builtin_members=frozenset(name for each in _COMMON_TYPES for name in dir(each)),
)
