"""Packages, imports and definitions, for each language's walk over its syntax tree.

Anchors are stored by a definition's key, and hash the text of all that share it. So what a Java or
C# definition's key and span are must never change, and a new kind of definition is SECONDARY.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.doc_comments import comment_above, first_line
from firsthand_indexer.analysis.extract.walk import Walk

from . import marks
from .reading import Handler, Place, Reader, bind, mark, type_variable, word

# Annotations of JUnit, TestNG, kotlin.test, xUnit, NUnit and MSTest, by how their names end.
_TEST_MARKS = (
    "Test",
    "TestFactory",
    "TestTemplate",
    "TestCase",
    "TestCaseSource",
    "TestMethod",
    "Fact",
    "Theory",
)
_SET_UP_MARKS = (
    "Before",
    "BeforeEach",
    "BeforeAll",
    "BeforeClass",
    "BeforeMethod",
    "BeforeTest",
    "SetUp",
    "TestInitialize",
    "ClassInitialize",
)
_AFTER_MARKS = ("AfterTest",)


def read_file(builder: FactsBuilder, grammar: str, handlers: Mapping[str, Handler]) -> Reader:
    walk, place = Walk(builder, handlers), Place(None, builder.module)
    place.context = mark(walk, marks.NAMESPACE)
    walk.visit(builder.parse(grammar), place)
    walk.agenda.run()
    return walk


def export(walk: Reader, name: str, line: str) -> None:
    builder = walk.builder
    if name in builder.exports:
        line = f"{builder.expressions[builder.exports[name]][1]}\n{line}"
    builder.exports[name] = walk.add(facts.OUTSIDE, line)


def offer(walk: Reader, namespace: str, name: str, key: str) -> None:
    """Let other files find a definition by its full name."""
    builder, dotted = walk.builder, f"{namespace}.{name}" if namespace else name
    export(walk, dotted, key)
    builder.provides += (
        marks.tag(builder.language, dotted),
        marks.any_package(builder.language, name),
    )


def enter_namespace(walk: Reader, name: str, place: Place) -> None:
    place.namespace = f"{place.namespace}.{name}" if place.namespace else name
    place.context = mark(walk, marks.NAMESPACE, place.namespace)
    if marks.PACKAGE not in walk.builder.exports:
        export(walk, marks.PACKAGE, name)


def import_name(walk: Reader, dotted: str, at: Node, place: Place, alias: str | None) -> None:
    """With no alias, everything in a package or class."""
    export(walk, marks.WILDCARDS if alias is None else marks.imported(alias), dotted)
    walk.site(facts.IMPORT_SITE, mark(walk, marks.IMPORT, dotted), place.owner, at)


def define(
    walk: Reader, at: Node, kind: str, span: Node, place: Place, flags: int = 0, name: str = ""
) -> Draft:
    builder = walk.builder
    draft = builder.define(place.prefix, name or word(walk, at), kind, at, span)
    draft.parent = place.holder.key
    draft.flags |= flags | place.holder.flags & facts.LOCAL
    draft.doc = first_line(comment_above(builder.source, span.start_byte))
    describe(
        walk, draft, span.child_by_field_name("parameters") or at, span.child_by_field_name("body")
    )
    if place.holder is builder.module and not draft.flags & facts.LOCAL:
        offer(walk, place.namespace, draft.name, draft.key)
    elif draft.flags & facts.LOCAL and place.holder.kind not in facts.CLASS_KINDS:
        place.context = mark(
            walk, marks.LOCAL, "", walk.add(facts.DEFINITION, draft.key), place.context
        )
    return draft


def describe(walk: Reader, draft: Draft, head: Node, body: Node | None) -> None:
    """A signature runs from the name's line to the body, or to the end of the head's line."""
    source = walk.builder.source
    line_end = source.find(b"\n", head.end_byte, draft.end)
    end = min(draft.end if line_end < 0 else line_end, body.start_byte if body else draft.end)
    start = max(draft.start, source.rfind(b"\n", draft.start, draft.at) + 1)
    draft.signature = walk.builder.signature(start, end).rstrip(" ;{=")


def inside(walk: Reader, draft: Draft, place: Place) -> Place:
    """The scope of a definition's head. `members` makes a class's into that of its body."""
    inner = place.inner(draft)
    if draft.kind in facts.CALLABLE_KINDS or draft.kind in facts.CLASS_KINDS:
        inner.prefix = draft
    inner.holder, inner.results, inner.returns = draft, [], facts.UNKNOWN
    return inner


def members(walk: Reader, draft: Draft, head: Place) -> Place:
    body = head.inner()
    body.context = mark(
        walk, marks.IN_CLASS, "", walk.add(facts.DEFINITION, draft.key), head.context
    )
    return body


def own(walk: Reader, draft: Draft) -> int:
    return mark(walk, marks.OWN, "", walk.add(facts.DEFINITION, draft.key))


def anonymous_class(
    walk: Reader, at: Node, span: Node, title: str, place: Place
) -> tuple[Draft, Place]:
    """Its members' keys leave it out, as in `Outer.method.run`."""
    head = place.inner()
    draft = define(walk, at, "class", span, head, facts.LOCAL, marks.anonymous(title))
    draft.doc = ""
    head = inside(walk, draft, place)
    head.prefix = place.prefix
    return draft, head


def type_parameters(
    walk: Reader,
    draft: Draft,
    names: Sequence[Node],
    bounds: Callable[[str], list[int]],
    place: Place,
) -> None:
    """Each is named with its owner, so that one `T` is never taken for another. A bound may
    mention any of them, and sees them without bounds."""
    texts = [word(walk, each) for each in names]
    for text in texts:
        unbounded = walk.add(facts.TYPE_VARIABLE, f"{text} {draft.key}", facts.UNKNOWN)
        place.names[type_variable(text)] = (unbounded, False)
    for text, at in zip(texts, names, strict=True):
        variable = walk.add(facts.TYPE_VARIABLE, f"{text} {draft.key}", walk.any_of(bounds(text)))
        place.names[type_variable(text)] = (variable, False)
        draft.type_parameters.append(variable)
        walk.local(at)


def parameter(
    walk: Reader,
    at: Node,
    stated: int,
    place: Place,
    *,
    is_optional: bool = False,
    is_rest: bool = False,
) -> int:
    """One that takes the rest of the arguments has the type of their array."""
    bind(walk, at, stated, place)
    label = f"{'*' * is_rest}{word(walk, at)}{'?' * is_optional}"
    return walk.add(facts.LABELLED, label, stated)


def signature(walk: Reader, result: int, parameters: Iterable[int]) -> int:
    return walk.add(facts.FUNCTION, "", result, *parameters)


def test_flags(annotations: Iterable[str]) -> int:
    flags = 0
    for each in annotations:
        if each.endswith(_SET_UP_MARKS):
            flags |= facts.FIXTURE
        elif each.endswith(_TEST_MARKS) and not each.endswith(_AFTER_MARKS):
            flags |= facts.TEST
    return flags
