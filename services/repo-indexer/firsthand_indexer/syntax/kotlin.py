"""Rewrites Kotlin that its grammar rejects or misreads. No repair moves a position."""

from __future__ import annotations

import re

from tree_sitter import Node

# Comments, strings and characters. An interpolation may hold a string, to one level.
_TEXT = re.compile(
    rb'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"{3,}|\Z)|`[^`\n]*`'
    rb"""|"(?:\\.|\$\{(?:[^"{}\n]|"[^"\n]*"|\{[^{}\n]*\}){0,200}+\}|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])+'""",
    re.DOTALL,
)
_MODIFIERS = rb"(?:(?:public|internal|protected|private|actual|@[\w.]+(?:\([^()]*\))?)\s+)*"
_SOFT_KEYWORDS = (
    b"open|final|abstract|sealed|override|inline|infix|external|suspend|internal|public|private"
    b"|protected|data|value|where"
)
# Each pattern's group is overwritten with the text beside it, and then with spaces.
_REJECTED = (
    # A primary constructor on a line of its own.
    (re.compile(rb"\bclass \w+(?:<[^{}()]*>)?(\s+" + _MODIFIERS + rb")constructor\b"), b""),
    # A class body that ends on the line of its last member.
    (re.compile(rb"[^\s{,;>]( )\}"), b";"),
    # A guard in `when`, and context parameters.
    (re.compile(rb"^\s*!?is [\w.<>*, ]+ (if)\b[^\n]*->", re.MULTILINE), b","),
    (re.compile(rb"(?<![\w.])(context\([^()\n]*\))\s+(?=[a-z@])"), b""),
    # A name that is a modifier elsewhere, or begins like a keyword.
    (
        re.compile(rb"(?<![\w@])(?=(?:" + _SOFT_KEYWORDS + rb")(?: ?[=:.,)\]\[?{!&|]|[(\d_]))(\w)"),
        b"_",
    ),
    (
        re.compile(
            rb"\b(?=(?:in|as|by)[\d_]|get\([^)]|get[\d_]|set\((?!\w+[:)])|set ?[=.\d_])(\w)"
        ),
        b"_",
    ),
    # An annotated accessor, `String?::plus`, and an empty array as an annotation's default.
    (re.compile(rb"(@[\w.]+)\s+(?:\w+ )?[gs]et\("), b""),
    (re.compile(rb"\w(\?)::"), b""),
    (re.compile(rb"= (\[\])"), b"_"),
    # A comma after the last type argument, and an annotation of one.
    (re.compile(rb"(,)\s*>"), b""),
    (re.compile(rb"[<,]\s*((?:@[\w.]++(?:\([^()\n]*\))? *)+)\s*[A-Z]"), b""),
)
# In a string with several dollars before it, a single one is only a character.
_DOLLARS = re.compile(rb'\$\$+(?:"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*")')
_TYPE_ARGUMENTS = re.compile(
    rb"(?<=\w)<[A-Z][\w.,?* <>]*>(?=\(| ?\{)|(?<=\w)<(?:[a-z]\w*\.)+[A-Z][\w.,?* <>]*>(?=\(| ?\{)"
)
_AS_INDEX = bytes.maketrans(b"<>?*", b"[] _")
_ANNOTATED = re.compile(rb"^[ \t]*@[\w.]+\(", re.MULTILINE)
_BRACKETED = re.compile(rb'\((?:"(?:\\.|[^"\\])*"|\([^()]*\)|[^"()])*+\)')
_CLASS_BODY = re.compile(rb"\b(?:class|interface|object) (\w+) \{\s*?([ \t])")


def _code(source: bytes) -> bytes:
    """The source with the inside of each comment and string hidden."""
    return _TEXT.sub(
        lambda found: (
            b" " * len(found[0])
            if found[0][:1] == b"/"
            else found[0][:1] + b"_" * (len(found[0]) - 1)
        ),
        source,
    )


def accepted(source: bytes) -> bytes:
    source = _DOLLARS.sub(lambda found: found[0].replace(b"$", b" "), source)
    text, code = bytearray(source), _code(source)
    for pattern, replacement in _REJECTED:
        for found in pattern.finditer(code):
            text[found.start(1) : found.end(1)] = replacement.ljust(len(found[1]))
    return bytes(text)


def with_classes(source: bytes, root: Node) -> bytes:
    """Without an error, the grammar takes an annotated `class A {…}` for a call with a lambda. Its
    body gets a semicolon first, as only an enum's can have, and readers take either body."""
    text = bytearray(source)
    for found in _CLASS_BODY.finditer(source):
        name = root.descendant_for_byte_range(*found.span(1))
        if name and name.parent and name.parent.type.endswith("_expression"):
            text[found.start(2)] = ord(";")
    return bytes(text)


def unambiguous(source: bytes, root: Node) -> bytes:
    """Without an error, the grammar takes `f<A>(x)` for two comparisons, and the arguments of an
    annotation for an expression. The first becomes `f[A](x)`, and the second are left out."""
    text = bytearray(source)
    for found in _TYPE_ARGUMENTS.finditer(source):
        sign = root.descendant_for_byte_range(found.start(), found.start() + 1)
        if sign and sign.parent and sign.parent.type == "binary_expression":
            text[found.start() : found.end()] = found[0].translate(_AS_INDEX)
    for found in _ANNOTATED.finditer(source):
        opening = root.descendant_for_byte_range(found.end() - 1, found.end())
        if opening and (listed := opening.parent) and listed.type == "parenthesized_expression":
            text[listed.start_byte : listed.end_byte] = re.sub(
                rb"\S", b" ", source[listed.start_byte : listed.end_byte]
            )
    return bytes(text)


def arguments_at(source: bytes, start: int) -> bytes:
    """An annotation's arguments in their brackets, for a reader that needs those left out."""
    found = _BRACKETED.match(source, start)
    return found[0] if found else b""
