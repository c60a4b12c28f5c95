"""Finds the reports. They are nearly always ignored by git, so the index does not list them."""

import glob
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from firsthand.repository import PROJECT_FILES
from firsthand_indexer.analysis.facts import is_test_path

# Below a project's own folder.
FOLDERS = (
    "",
    "coverage",
    "coverage/lcov",
    ".coverage",
    "reports",
    "reports/coverage",
    "test-results",
    "build",
    "build/coverage",
    "build/logs",
    "target",
)
# A file of such a name is a report, so one that cannot be read is damaged.
CERTAIN = re.compile(
    r"\.coverage|coverage\.(xml|out)|coverage-final\.json|lcov\.info|.*\.(lcov|coverprofile)"
    r"|(clover|cobertura|cobertura-coverage)\.xml|cover\.out"
)
# A file of such a name is a report only if its content says so.
LIKELY = re.compile(
    r"\.coverage\..+(?<!-journal)|c\.out|.*\.cov"
    r"|.*(cover|lcov|clover|cobertura|profile).*\.(xml|json|info|out|txt|dat)"
)


def may_be_report(name: str) -> bool:
    return bool(CERTAIN.fullmatch(name) or LIKELY.fullmatch(name))


def report_folders(root: Path, files: Collection[str], ignored: Iterable[str]) -> list[Path]:
    """Where reports are written: at the top, in each project of a monorepo, and wherever one is.

    A report among the tests that git does not ignore is a fixture, and not a measurement.
    """
    marked = (posixpath.split(path) for path in files if path.endswith(PROJECT_FILES))
    projects = {"", *(folder for folder, name in marked if name in PROJECT_FILES)}
    folders = {root / project / folder for project in projects for folder in FOLDERS}
    folders |= {(root / path).parent for path in ignored if _is_report(path)}
    folders |= {
        (root / path).parent for path in files if _is_report(path) and not is_test_path(path)
    }
    return sorted(filter(Path.is_dir, folders))


def _is_report(path: str) -> bool:
    return bool(CERTAIN.fullmatch(posixpath.basename(path)))


def found_in(folders: Sequence[Path]) -> Iterator[Path]:
    for folder in folders:
        with suppress(OSError):
            names = (path for path in sorted(folder.iterdir()) if may_be_report(path.name))
            yield from filter(Path.is_file, names)


def configured(root: Path, patterns: Sequence[str]) -> Iterator[Path]:
    for pattern in patterns:
        # Path.glob takes no absolute pattern.
        matches = glob.glob(pattern, root_dir=root, include_hidden=True)  # noqa: PTH207
        yield from filter(Path.is_file, (root / match for match in sorted(matches)))


def configured_folders(root: Path, patterns: Sequence[str]) -> Iterator[Path]:
    """Where a configured report is, or the nearest folder in which its own will appear."""
    yield from (path.parent for path in configured(root, patterns))
    for pattern in patterns:
        yield next(folder for folder in (root / pattern).parents if folder.is_dir())
