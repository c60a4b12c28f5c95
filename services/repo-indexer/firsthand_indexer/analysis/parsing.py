"""From a file's path and bytes to its facts."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase, translate

from firsthand_indexer.syntax.embedded.listed import excerpt_of
from firsthand_indexer.syntax.embedded.scripts import extension_of, has_no_extension
from firsthand_indexer.syntax.text import MAX_SOURCE_BYTES, decode
from firsthand_indexer.syntax.trees import Unparsable

from .extract.builder import FactsBuilder
from .facts import FileFacts
from .languages.listed import LANGUAGES
from .resolver.language import Language

# A file is minified when most of it lies on long lines, and its commas lack their spaces. A bundle
# keeps the line breaks inside its template strings, so it is not always one line.
MINIFIED_BYTES = 2000
MINIFIED_LINE_BYTES = 500
MINIFIED_SHARE = 0.9
# Long lines without the signs of calls and assignments are constants, which people write too.
MINIFIED_BYTES_PER_SIGN = 200
LARGEST_CONSTANT = 1024 * 1024

_STRING = re.compile(rb"""(["'`])(?:(?!\1)[^\\\n]|\\.)*+\1?""")
_CONFIG_NAME = re.compile(
    "|".join(translate(name) for each in LANGUAGES for name in each.config_names)
)
_BY_EXTENSION = {extension: each for each in LANGUAGES for extension in each.extensions}


def language_of(path: str, content: bytes = b"") -> Language | None:
    """The language that reads this file, if any does. Only its content tells a script's."""
    return _BY_EXTENSION.get(extension_of(path, content))


def may_be_source(path: str) -> bool:
    return has_no_extension(path) or language_of(path) is not None


def configures(language: Language, path: str, content: bytes = b"") -> bool:
    name = path.rpartition("/")[2]
    if any(fnmatchcase(name, pattern) for pattern in language.config_names):
        return True
    return name.endswith(".json") and any(key in content for key in language.config_keys)


def is_config(path: str, content: bytes = b"") -> bool:
    """Whether `Project` needs this file to resolve imports. Some JSON only its content tells."""
    is_named = _CONFIG_NAME.match(path.rpartition("/")[2]) is not None
    return is_named or (
        bool(content) and any(configures(each, path, content) for each in LANGUAGES)
    )


def may_be_config(path: str) -> bool:
    return path.endswith(".json") or is_config(path)


def parse(path: str, source: bytes) -> FileFacts:
    """The facts of a file for which `may_be_source` holds. No content makes it raise."""
    if not may_be_source(path):
        raise ValueError(f"no language reads {path}")
    language = language_of(path, source)
    if language is None:
        return _skipped(path, LANGUAGES[0], "it names no interpreter")
    if len(source) > MAX_SOURCE_BYTES:
        return _skipped(path, language, f"larger than {MAX_SOURCE_BYTES >> 20} MB")
    text = decode(source)
    if text is None:
        return _skipped(path, language, "binary")
    try:
        builder = builder_of(path, language, text)
        if _is_minified(builder.source):
            return _skipped(path, language, "minified")
        if "\ufffd" in text and "\ufffd".encode() not in source:
            builder.notes.append("some bytes fit no known encoding; save it as UTF-8")
        language.extract(builder)
    except Unparsable as refusal:
        return _skipped(path, language, str(refusal))
    except Exception as error:  # One odd tree must not stop the index of a whole repository.
        return _skipped(path, language, f"could not be read ({type(error).__name__}: {error})")
    return builder.finish()


def builder_of(path: str, language: Language, text: str) -> FactsBuilder:
    """A builder over a file's code, ready for the language's `extract`."""
    source = text.encode(errors="replace")
    excerpt = excerpt_of(path, source)
    return FactsBuilder(path, language.name, excerpt.finish() if excerpt else source, excerpt)


def _is_minified(source: bytes) -> bool:
    long_lines = [line for line in source.split(b"\n") if len(line) > MINIFIED_LINE_BYTES]
    size = sum(map(len, long_lines))
    if size <= max(MINIFIED_SHARE * len(source), MINIFIED_BYTES):
        return False
    if 2 * source.count(b", ") > source.count(b","):
        return False
    code = _STRING.sub(b"", b"\n".join(long_lines))
    signs = code.count(b"(") + code.count(b"=")
    return size > LARGEST_CONSTANT or signs * MINIFIED_BYTES_PER_SIGN > size


def _skipped(path: str, language: Language, reason: str) -> FileFacts:
    builder = FactsBuilder(path, language.name, b"")
    builder.notes.append(reason)
    return builder.finish(skipped=True)
