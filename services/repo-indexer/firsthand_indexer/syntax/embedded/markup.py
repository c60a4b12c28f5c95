"""Scans the HTML of a component, in which braces may hold code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

Span = tuple[int, int]

_VOID = frozenset(b"area base br col embed hr img input link meta source track wbr".split())
_TAG = rb"(?s:<!--.*?(?:-->|\Z))|<(?P<slash>/?)(?P<name>[A-Za-z][\w.:-]*)"
_TAG_OR_BRACE = re.compile(_TAG + rb"|(?P<code>\{)")
_TAG_OR_MUSTACHE = re.compile(_TAG + rb"|(?P<code>\{\{)")
_ATTRIBUTE = re.compile(rb"\s*(?:(?P<end>/?>|\Z)|(?P<name>[^\s=>/{]*)(?P<equals>\s*=\s*)?)")
_BARE_VALUE = re.compile(rb"(?:(?!/>)[^\s>])*")
# A quote that is not closed on its line is an apostrophe in some text.
_IN_CODE = re.compile(
    rb"""[{}]|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
    rb"|(?<![\w:\\])//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
)


class Attribute(NamedTuple):
    name: bytes
    at: int
    value: Span | None  # Without its quotes.
    code: list[Span]  # What its braces hold.


class Element(NamedTuple):
    """An opening tag."""

    name: bytes
    at: int
    attributes: list[Attribute]
    is_empty: bool  # No closing tag follows.
    content: Span | None  # Of an element whose content is not markup, such as a script.

    def attribute(self, source: bytes, name: bytes) -> bytes | None:
        values = (each.value or (0, 0) for each in self.attributes if each.name == name)
        return next((source[slice(*value)] for value in values), None)


class Closing(NamedTuple):
    name: bytes


class Code(NamedTuple):
    start: int
    end: int


def scan(source: bytes, start: int, *, mustaches: bool) -> Iterator[Element | Closing | Code]:
    """With `mustaches`, code stands in `{{ }}`, and only `<template>` holds markup at the top."""
    pattern, templates = _TAG_OR_MUSTACHE if mustaches else _TAG_OR_BRACE, 0
    while found := pattern.search(source, start):
        start, name = found.end(), found["name"]
        if found["code"]:
            end = _mustache_end(source, start) if mustaches else _brace_end(source, start)
            yield Code(start, end)
            start = end
        elif found["slash"]:
            templates -= name == b"template"
            yield Closing(name)
        elif name:
            attributes, start = _attributes(source, start, has_braces=not mustaches)
            is_empty = source.endswith(b"/>", 0, start) or name in _VOID
            content = None
            is_block = mustaches and templates <= 0 and name != b"template"
            if not is_empty and (name in (b"script", b"style") or is_block or _is_raw(attributes)):
                end = source.find(b"</" + name, start)
                content, is_empty = (start, len(source) if end < 0 else end), True
                start = content[1] + len(b"</")
            templates += name == b"template" and not is_empty
            yield Element(name, found.start("name"), attributes, is_empty, content)


def _is_raw(attributes: list[Attribute]) -> bool:
    return any(each.name in (b"v-pre", b"is:raw") for each in attributes)


def _mustache_end(source: bytes, start: int) -> int:
    end = source.find(b"}}", start)
    return len(source) if end < 0 else end


def _brace_end(source: bytes, start: int) -> int:
    """The offset of the brace that closes the one before `start`."""
    depth = 1
    for found in _IN_CODE.finditer(source, start):
        depth += (found[0] == b"{") - (found[0] == b"}")
        if not depth:
            return found.start()
    return len(source)


def _attributes(source: bytes, start: int, *, has_braces: bool) -> tuple[list[Attribute], int]:
    """A tag's attributes, and the offset after the tag."""
    attributes = []
    while (found := _ATTRIBUTE.match(source, start)) and found["end"] is None:
        code: list[Span] = []
        value, end = None, found.end()
        if found["equals"] or not found["name"]:
            value, code, end = _value(source, end, has_braces=has_braces)
        attributes.append(Attribute(found["name"], found.start("name"), value, code))
        start = max(end, start + 1)
    return attributes, found.end() if found else len(source)


def _value(source: bytes, start: int, *, has_braces: bool) -> tuple[Span, list[Span], int]:
    opening = source[start : start + 1]
    if opening == b"{" and has_braces:
        span = (start + 1, _brace_end(source, start + 1))
        return span, [span], span[1] + 1
    if opening not in (b'"', b"'", b"`"):
        bare = _BARE_VALUE.match(source, start)
        end = bare.end() if bare else start
        return (start, end), [], end
    code, position = [], start + 1
    stop = re.compile(b"[%b{]" % opening if has_braces else opening)
    while (found := stop.search(source, position)) and found[0] != opening:
        code.append((found.end(), _brace_end(source, found.end())))
        position = code[-1][1]
    end = found.start() if found else len(source)
    return (start + 1, end), code, end + 1
