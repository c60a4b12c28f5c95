"""Vue, Svelte and Astro components, each as one module: its scripts, and then its markup as code.

`<Row v-for="item in items" :total="sum(item)"/>` is written as
`for (const item of items) { Row(); [sum(item)]; }`, so the language's own rules apply to it.
"""

from __future__ import annotations

import re

from firsthand_indexer.syntax.trees import Unparsable

from .excerpt import Excerpt
from .markup import Attribute, Closing, Code, Element, Span, scan

# Looking a name up takes longer with each open element. Browsers stop at about this depth too.
_MAX_OPEN_ELEMENTS = 512
_SCRIPT_TYPES = (None, b"module", b"text/javascript", b"text/typescript", b"application/javascript")
_PATTERN = rb"(?P<item>\{.*\}|\[.*\]|[\w$]+)"
_PATH = re.compile(rb"\s*[\w$.]+\s*")
_FRONT_MATTER = re.compile(rb"\s*---(.*?)^---", re.DOTALL | re.MULTILINE)

_VUE_LOOP = re.compile(
    rb"[\s(]*+%b\s*(?:,(?P<index>[\w$,\s]+?))?[\s)]+(?:in|of)\s(?P<list>.*)" % _PATTERN, re.DOTALL
)
_VUE_SLOTS = (b"v-slot", b"#", b"slot-scope")
_VUE_EVENTS = (b"v-on:", b"@")
_VUE_BINDINGS = (b"v-", b":", b".")

_SVELTE_BLOCK = re.compile(rb"\s*(?:(?P<end>/)\w+\s*$|(?P<word>[#:@]\w+(?:\s+if\b)?))")
_SVELTE_LOOP = re.compile(
    rb"(?P<list>.*)\sas\s+%b\s*(?:,(?P<index>\s*[\w$]+))?\s*(?P<key>\(.*\))?\s*" % _PATTERN,
    re.DOTALL,
)
_SVELTE_AWAIT = re.compile(rb"(?P<promise>.*?)(?:\s(?:then|catch)\b(?P<item>.*))?", re.DOTALL)
# Directives whose name is that of a function, and those whose name may stand for their value.
_SVELTE_CALLS = re.compile(rb"(?:use|transition|in|out|animate):([\w$.]+)")
_SVELTE_SHORTHANDS = re.compile(rb"(?:bind|class|style):([\w$]+)$")


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", name))


def vue(source: bytes) -> Excerpt:
    parts = list(scan(source, 0, mustaches=True))
    return _Vue(source, parts).excerpt


def svelte(source: bytes) -> Excerpt:
    return _Svelte(source, list(scan(source, 0, mustaches=False))).excerpt


def astro(source: bytes) -> Excerpt:
    front = _FRONT_MATTER.match(source)
    parts = list(scan(source, front.end() if front else 0, mustaches=False))
    return _Component(source, parts, front.span(1) if front else (0, 0)).excerpt


class _Component:
    """What the three share, which is all of Astro. Given `front`, that is the only script."""

    def __init__(
        self, source: bytes, parts: list[Element | Closing | Code], front: Span | None = None
    ) -> None:
        self.source = source
        scripts = [each for each in parts if isinstance(each, Element) and self._is_script(each)]
        self.excerpt = Excerpt(source, "tsx" if front else self._grammar(scripts))
        self.write = self.excerpt.write
        for span in [front] if front else [each.content for each in scripts if each.content]:
            self.write(span, b"\n;")
        self.script_words = set(re.findall(rb"\w+", bytes(self.excerpt.code)))
        self.excerpt.template_start = len(self.excerpt.code)
        self._open: list[tuple[bytes, int]] = []  # Elements, with the blocks that each opened.
        for part in parts:
            if isinstance(part, Code):
                self.code(part)
            elif isinstance(part, Closing):
                self._close(part.name)
            elif front and part.content and self._is_script(part):
                self.write(b"{", part.content, b"\n}")  # It runs in the browser, by itself.
            elif part.name not in (b"script", b"style"):
                self._element(part)
        self._close(self._open[0][0] if self._open else b"", outermost=True)

    def code(self, span: Span) -> None:
        self.expression(span)

    def open_blocks(self, attribute: Attribute) -> int:
        """Binds the names that an attribute gives its element, and returns how many blocks."""
        return 0

    def attribute(self, attribute: Attribute) -> None:
        # In Astro, braces in quotes are text.
        if attribute.value and attribute.code == [attribute.value]:
            self.expression(attribute.value)

    def component_name(self, tag: bytes) -> bytes:
        """Empty for the platform's own elements."""
        return tag if (tag[:1].isupper() or b"." in tag) and _PATH.fullmatch(tag) else b""

    def expression(self, span: Span) -> None:
        """Brackets also take a spread, a comment or nothing."""
        self.write(b"[", span, b"\n];")

    def loop(self, found: re.Match[bytes]) -> None:
        self.write(b"for (const ", found.span("item"), b" of ", found.span("list"), b") {")
        if found["index"]:
            self.write(b"let ", found.span("index"), b";")

    def _is_script(self, element: Element) -> bool:
        return (
            element.name == b"script" and element.attribute(self.source, b"type") in _SCRIPT_TYPES
        )

    def _grammar(self, scripts: list[Element]) -> str:
        stated = {each.attribute(self.source, b"lang") for each in scripts}
        if b"tsx" in stated:
            return "tsx"
        return "typescript" if stated & {b"ts", b"typescript"} else "javascript"

    def _element(self, element: Element) -> None:
        if len(self._open) > _MAX_OPEN_ELEMENTS:
            raise Unparsable("nested too deeply")
        self._open.append((element.name, sum(map(self.open_blocks, element.attributes))))
        if name := self.component_name(element.name):
            self.excerpt.respell(element.at, element.at + len(element.name), name)
            self.write(b"();")
        for attribute in element.attributes:
            self.attribute(attribute)
        if element.is_empty:
            self._close(element.name)

    def _close(self, name: bytes, *, outermost: bool = False) -> None:
        """Also closes the elements inside it that were left open, as HTML allows."""
        places = range(len(self._open)) if outermost else reversed(range(len(self._open)))
        place = next((each for each in places if self._open[each][0] == name), len(self._open))
        self.write(b"}" * sum(blocks for _, blocks in self._open[place:]))
        del self._open[place:]


class _Vue(_Component):
    def open_blocks(self, attribute: Attribute) -> int:
        if attribute.value is None or attribute.value[0] == attribute.value[1]:
            return 0
        if attribute.name.startswith(_VUE_SLOTS):
            self.write(b"{ let ", attribute.value, b" = null;")
            return 1
        if attribute.name == b"v-for" and (
            found := _VUE_LOOP.fullmatch(self.source, *attribute.value)
        ):
            self.loop(found)
            return 1
        return 0

    def attribute(self, attribute: Attribute) -> None:
        name, value = attribute.name, attribute.value
        if value is None:
            if name.startswith(b":") and name[1:].isalnum():  # `:total` is `:total="total"`.
                self.expression((attribute.at + 1, attribute.at + len(name)))
        elif name.startswith(_VUE_EVENTS):
            # A handler that is only named is called.
            self.write(b"{", value, b"()}" if _PATH.fullmatch(self.source, *value) else b"\n}")
        elif name.startswith(_VUE_BINDINGS) and not name.startswith((b"v-for", *_VUE_SLOTS)):
            self.expression(value)

    def component_name(self, tag: bytes) -> bytes:
        if tag[:1].isupper() and b"-" not in tag:
            return super().component_name(tag)
        name = pascal_case(tag.decode()).encode()
        is_registered = name in self.script_words and tag not in _HTML
        return name if b"-" in tag or is_registered else b""


class _Svelte(_Component):
    def code(self, span: Span) -> None:
        block = _SVELTE_BLOCK.match(self.source, *span)
        if block is None:
            self.expression(span)
            return
        word, rest = block["word"], (block.end(), span[1])
        if block["end"]:
            self.write(b"}")
        elif word == b"#each" and (found := _SVELTE_LOOP.fullmatch(self.source, *rest)):
            self.loop(found)
            if found["key"]:
                self.expression(found.span("key"))
        elif word == b"#await" and (found := _SVELTE_AWAIT.fullmatch(self.source, *rest)):
            self.write(b"{")
            self.expression(found.span("promise"))
            self._bind(found.span("item"))
        elif word in (b":then", b":catch"):
            self._bind(rest)
        elif word == b"#snippet":
            self.write(b"function ", rest, b"{")
        elif word == b"@const":
            self.write(b"const ", rest, b";")
        else:
            self.write(b"{" * word.startswith(b"#"))
            self.expression(rest)

    def open_blocks(self, attribute: Attribute) -> int:
        if not attribute.name.startswith(b"let:"):
            return 0
        self.write(b"{")
        self._bind(attribute.value or (attribute.at + 4, attribute.at + len(attribute.name)))
        return 1

    def attribute(self, attribute: Attribute) -> None:
        name = (attribute.at, attribute.at + len(attribute.name))
        if found := _SVELTE_CALLS.match(self.source, *name):
            self.write(found.span(1), b"();")
        elif not attribute.value and (found := _SVELTE_SHORTHANDS.match(self.source, *name)):
            self.expression(found.span(1))
        for span in () if attribute.name.startswith(b"let:") else attribute.code:
            self.code(span)

    def _bind(self, pattern: Span) -> None:
        if self.source[slice(*pattern)].strip():
            self.write(b"var ", pattern, b" = null;")


# Elements whose names are also common names of components and classes. Vue takes them as HTML.
_HTML = frozenset(
    b"""article aside audio body button canvas code data details dialog footer form header html
    image input label link main map menu nav object option path progress section select slot source
    summary table template text time title track video component transition""".split()
)
