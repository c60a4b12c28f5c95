"""The languages that are read. Each is a folder beside this file."""

from .language import Language

LANGUAGES: tuple[Language, ...] = ()
