"""TypeScript and JavaScript, with or without JSX. They import each other, so they are one.

A receiver is typed by annotations, assertions, `new`, fields, getters, stated or inferred results,
generics, `this` types, overloads, `await`, destructuring, object literals, prototypes, the standard
containers, React's hooks and simple JSDoc types. Names are narrowed by `instanceof`, type guards
and tags. `tsconfig.json` is read through `extends`, bundlers' settings for their aliases, and a
workspace's packages are found by `name`, `exports` and `main`.
"""

from importlib.resources import files

from firsthand_indexer.analysis.resolver.language import Language

from . import components
from .bundlers import CONFIG_NAMES
from .rules import configure
from .statements import extract

# Members of arrays, strings, maps, promises, functions, streams, emitters and the DOM.
_BUILTIN_MEMBERS = """
    add addEventListener all append appendChild apply at bind body call catch charAt clear close
    concat constructor data delete emit end endsWith entries error every exec fill filter finally
    find findIndex flat flatMap forEach from get getAttribute has headers id includes indexOf join
    json keys length log map match message name next off on once parse pipe pop prototype push
    querySelector read reduce reject remove removeEventListener replace resolve reverse send set
    setAttribute shift size slice some sort splice split startsWith status substring test text then
    toJSON toLowerCase toString toUpperCase trim type unshift url value valueOf values warn write
"""

TYPESCRIPT = Language(
    name="typescript",
    extensions=(
        ".ts",
        ".mts",
        ".cts",
        ".js",
        ".jsx",
        ".mjs",
        ".cjs",
        ".tsx",
        *components.EXTENSIONS,
    ),
    extract=extract,
    configure=configure,
    config_names=("tsconfig*.json", "jsconfig*.json", "package.json", *CONFIG_NAMES),
    config_keys=(b'"compilerOptions"', b'"extends"'),
    prelude=files(__name__).joinpath("prelude.txt").read_text(encoding="utf-8"),
    constructors=("constructor",),
    members_are_items=True,
    has_unions=True,
    sequence="Array",
    awaitable="Promise",
    builtin_members=frozenset(_BUILTIN_MEMBERS.split()),
)
