"""From a file's path and bytes to its facts."""

from __future__ import annotations

from fnmatch import fnmatchcase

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

_BY_EXTENSION = {extension: each for each in LANGUAGES for extension in each.extensions}


def language_of(path: str) -> Language | None:
    """The language that reads this path, if any does."""
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return _BY_EXTENSION.get(dot + extension.lower())


def configures(language: Language, path: str) -> bool:
    name = path.rpartition("/")[2]
    return any(fnmatchcase(name, pattern) for pattern in language.config_names)


def is_config(path: str) -> bool:
    """Whether `Project` needs this file's content to resolve imports."""
    return any(configures(language, path) for language in LANGUAGES)


def parse(path: str, source: bytes) -> FileFacts:
    """The facts of a file for which `language_of` has an answer. No content makes it raise."""
    language = language_of(path)
    if language is None:
        raise ValueError(f"no language reads {path}")
    if len(source) > MAX_SOURCE_BYTES:
        return _skipped(path, language, f"larger than {MAX_SOURCE_BYTES >> 20} MB")
    text = decode(source)
    if text is None:
        return _skipped(path, language, "binary")
    is_garbled = "\ufffd" in text and "\ufffd".encode() not in source
    source = text.encode(errors="replace")
    if _is_minified(source):
        return _skipped(path, language, "minified")
    builder = FactsBuilder(path, language.name, source)
    if is_garbled:
        builder.notes.append("some bytes fit no known encoding; save it as UTF-8")
    try:
        language.extract(builder)
    except Unparsable as refusal:
        return _skipped(path, language, str(refusal))
    except Exception as error:  # One odd tree must not stop the index of a whole repository.
        return _skipped(path, language, f"could not be read ({type(error).__name__}: {error})")
    return builder.finish()


def _is_minified(source: bytes) -> bool:
    long_lines = (size for size in map(len, source.split(b"\n")) if size > MINIFIED_LINE_BYTES)
    is_long = sum(long_lines) > max(MINIFIED_SHARE * len(source), MINIFIED_BYTES)
    return is_long and 2 * source.count(b", ") <= source.count(b",")


def _skipped(path: str, language: Language, reason: str) -> FileFacts:
    builder = FactsBuilder(path, language.name, b"")
    builder.notes.append(reason)
    return builder.finish(skipped=True)
