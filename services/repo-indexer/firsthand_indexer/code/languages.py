"""The languages that are read. Each is a folder beside this file."""

from .language import Language
from .python import PYTHON

LANGUAGES: tuple[Language, ...] = (PYTHON,)
