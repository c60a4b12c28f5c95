"""Reads and edits JSON with comments and trailing commas. An edit changes no other character."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

Address = Sequence[str | int]

TOKEN = re.compile(
    r'(?P<skipped>\s+|//[^\n]*|/\*.*?\*/)|"(?:[^"\\\n]++|\\.)*+"|[\w.+-]+|.', re.DOTALL
)
CLOSERS = {"{": "}", "[": "]"}
DEFAULT_INDENT = "  "


@dataclass(frozen=True)
class Member:
    key: str | int
    start: int
    node: "Node"
    comma: int | None


@dataclass(frozen=True)
class Node:
    value: Any
    start: int
    end: int
    members: tuple[Member, ...] = ()

    def member(self, key: str | int) -> Member | None:
        # Of two with one name, JSON parsers take the last.
        return next((each for each in reversed(self.members) if each.key == key), None)


def get(text: str, address: Address) -> Any:
    """The value at `address`, or None."""
    node, rest = _descend(_Parser(text).document(), address)
    return None if rest else node.value


def put(text: str, address: Address, value: object) -> str:
    """Sets a value, making the objects on the way. An index past a list's end appends."""
    node, rest = _descend(_Parser(text).document(), address)
    for key in reversed(rest[1:] if node.value is not None else rest):
        value = {key: value} if isinstance(key, str) else [value]
    if not rest or node.value is None:
        spelt = _spell(text, value, _indent_at(text, node.start))
        return text if node.value == value else text[: node.start] + spelt + text[node.end :]
    if not isinstance(node.value, dict if isinstance(rest[0], str) else list):
        where = ".".join(map(str, address[: -len(rest)])) or "its top level"
        raise ValueError(f"{where} is not {'an object' if isinstance(rest[0], str) else 'a list'}")
    return _append(text, node, rest[0], value)


def delete(text: str, address: Address) -> str:
    """Removes a value, and the containers that this leaves empty."""
    parent, rest = _descend(_Parser(text).document(), address[:-1])
    member = None if rest else parent.member(address[-1])
    if member is None:
        return text
    start = len(text[: member.start].rstrip(" \t"))
    end = member.node.end if member.comma is None else member.comma + 1
    if text[start - 1] == "\n" and text[end : end + 1] == "\n":
        start -= 1
    text = text[:start] + text[end:]
    others = [each for each in parent.members if each is not member]
    if others and member.comma is None and (comma := others[-1].comma):
        return text[:comma] + text[comma + 1 :]
    closer = parent.end - (end - start) - 1
    if text[parent.start + 1 : closer].strip():
        return text
    if len(address) > 1:
        return delete(text, address[:-1])
    return text[: parent.start + 1] + text[closer:]


def _descend(node: Node, address: Address) -> tuple[Node, Address]:
    """The deepest node on the way that exists, and what is left of the address."""
    while address and (member := node.member(address[0])):
        node, address = member.node, address[1:]
    return node, address


def _append(text: str, parent: Node, key: str | int, value: object) -> str:
    outer = _indent_at(text, parent.start)
    last = parent.members[-1] if parent.members else None
    on_own_line = last is not None and "\n" in text[parent.start : last.start]
    indent = _indent_at(text, last.start) if last and on_own_line else outer + _unit(text)
    name = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    trailing = "," if last and last.comma is not None else ""
    added = f"\n{indent}{name}{_spell(text, value, indent)}{trailing}"
    # After any comments that follow the last member, which belong to it.
    position = len(text[: parent.end - 1].rstrip())
    closing = "" if "\n" in text[position : parent.end] else f"\n{outer}"
    text = text[:position] + added + closing + text[position:]
    if last and not trailing:
        text = f"{text[: last.node.end]},{text[last.node.end :]}"
    return text


def _spell(text: str, value: object, indent: str) -> str:
    return json.dumps(value, indent=_unit(text), ensure_ascii=False).replace("\n", f"\n{indent}")


def _unit(text: str) -> str:
    found = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return found[1] if found else DEFAULT_INDENT


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: Iterator[re.Match[str]] = (
            token for token in TOKEN.finditer(text) if not token["skipped"]
        )
        self._token, self._at = "", 0
        self._advance()

    def document(self) -> Node:
        node = self._value()
        if self._token:
            raise self._unexpected()
        return node

    def _advance(self) -> None:
        found = next(self._tokens, None)
        self._token, self._at = (found[0], found.start()) if found else ("", len(self._text))

    def _value(self) -> Node:
        if self._token in CLOSERS:
            return self._container()
        try:
            node = Node(json.loads(self._token), self._at, self._at + len(self._token))
        except ValueError:
            raise self._unexpected() from None
        self._advance()
        return node

    def _container(self) -> Node:
        opener, start = self._token, self._at
        members: list[Member] = []
        self._advance()
        while self._token != CLOSERS[opener]:
            if members and members[-1].comma is None:
                raise self._unexpected()
            at = self._at
            key = self._key() if opener == "{" else len(members)
            node = self._value()
            members.append(Member(key, at, node, self._at if self._token == "," else None))
            if self._token == ",":
                self._advance()
        values = {member.key: member.node.value for member in members}
        end = self._at + 1
        self._advance()
        return Node(values if opener == "{" else list(values.values()), start, end, tuple(members))

    def _key(self) -> str:
        key = self._value().value
        if not isinstance(key, str) or self._token != ":":
            raise self._unexpected()
        self._advance()
        return key

    def _unexpected(self) -> ValueError:
        line = self._text.count("\n", 0, self._at) + 1
        return ValueError(f"it is not valid JSON at line {line}")


def with_object(text: str) -> str:
    """The text, with an empty object after it if it holds only comments or nothing."""
    if any(not token["skipped"] for token in TOKEN.finditer(text)):
        return text
    return f"{text.rstrip()}\n{{}}\n".lstrip()
