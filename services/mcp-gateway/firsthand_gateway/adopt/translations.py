"""Tells a translated copy of a doc, which would only crowd its original out of an answer."""

import re
from collections.abc import Collection

# The languages that projects most often translate their docs into, with any region or script.
LANGUAGE = (
    r"(?:ar|bn|cn|cs|de|es|fa|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh)"
    r"(?:[-_][a-z]{2,4})?"
)
IN_A_FOLDER_FOR_THEM = re.compile(rf"(?:^|/)(?:i18n|l10n|locales?|translations?)/{LANGUAGE}/", re.I)
TAG = re.compile(rf"(?<![^/]){LANGUAGE}(?=/)|(?<=[._-]){LANGUAGE}(?=\.\w+$)", re.IGNORECASE)


def is_one(name: str, docs: Collection[str]) -> bool:
    """As `docs/de/a.md` is beside `docs/en/a.md`, and `README.zh-CN.md` beside `README.md`."""
    for tag in TAG.finditer(name):
        before, after = name[: tag.start()], name[tag.end() :]
        untagged = before + after[1:] if after.startswith("/") else before[:-1] + after
        if f"{before}en{after}" in docs or untagged in docs:
            return True
    return bool(IN_A_FOLDER_FOR_THEM.search(name))
