"""Finds what a repository has to adopt, in groups that are each read whole when they change."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path

from firsthand.errors import BadInput
from firsthand.text.private import without_private
from firsthand_gateway.adopt import rule_files, translations
from firsthand_gateway.adopt.checkout import Checkout
from firsthand_gateway.adopt.readers import auto_memory, commits, decisions, docs, exported, rules
from firsthand_gateway.adopt.readers.other_markup import AS_MARKDOWN
from firsthand_gateway.adopt.rule_files import Reach
from firsthand_gateway.adopt.texts import Passage
from firsthand_gateway.ingest import note_dates, notes
from firsthand_gateway.ingest.discovery import VENDORED
from firsthand_gateway.ingest.exchanges import digest
from firsthand_gateway.ingest.notes import Note

RULES, DECISIONS, AUTO_MEMORY, COMMITS = "/rules", "/decisions", "/auto-memory", "/commits"
# Not the project's own word: other people's code, and samples for tests.
FOREIGN = {*VENDORED, "third-party", "testdata", "fixtures", "__fixtures__", "__snapshots__"}
NOT_A_DOC = re.compile(
    r"(?:^|/)(?:(?:licen[cs]e|copying|notice|code[-_]of[-_]conduct|change(?:log|s)|authors"
    r"|contributors|pull_request_template)\b[^/]*$|issue_template/|\.changeset/|\.claude/worktrees/"
    r"|versioned_docs/)",
    re.IGNORECASE,
)
TEST_DATA = re.compile(r"(?:^|/)(?:[\w-]*[-_])?(?:tests?|__tests__)/(?!(?:.*/)?readme)", re.I)
MAY_BE_A_RECORD = re.compile(
    r"(?:^|/)(?:\.?(?:[\w-]*[-_])?(?:adrs?|decisions?(?:[-_](?:records?|log))?)/"
    r"|adr[-_ ]?\d|\d{3,4}-)",
    re.IGNORECASE,
)
SUFFIXES = (*notes.SUFFIXES, *AS_MARKDOWN)
# The gate embeds about a passage for each kilobyte.
MOST_DOC_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Source:
    name: str
    """A doc's path, or one of the names above, which no path can be."""
    files: Sequence[str]
    stamp: str
    read: Callable[[], Iterable[Passage]]


@dataclass
class Survey:
    """One look at a checkout. Files are read only when their source is."""

    checkout: Checkout
    memory_folder: Path
    excludes: Callable[[Path], bool]
    skipped: Collection[str] = ()
    """`docs`, `commits` or both."""
    is_first: bool = True
    """Files are then dated by their last commit. Later, a change is dated by when it was saved."""
    problems: list[str] = field(default_factory=list)
    unreadable: set[str] = field(default_factory=set)
    reaches: dict[str, list[Reach]] = field(default_factory=dict)
    """For each rule's key."""
    _changed: dict[str, list[str]] = field(default_factory=dict)

    def personal(self) -> Source:
        names = sorted(map(str, self.memory_folder.glob("*.md")))
        return self._source(AUTO_MEMORY, names, self._auto_memory)

    def of_branch(self) -> Iterator[Source]:
        ruling = dict.fromkeys([*self._rule_files, *(name for name, *_ in self._rule_notes)])
        yield self._source(RULES, list(ruling), self._rules)
        others = [
            name for name in self._documents if not (name in ruling or TEST_DATA.search(name))
        ]
        records = [name for name in others if MAY_BE_A_RECORD.search(name)]
        yield self._source(DECISIONS, records, self._decisions)
        written = [name for name in others if not (name in records or NOT_A_DOC.search(name))]
        every = set(written)
        written = [name for name in written if not translations.is_one(name, every)]
        if "docs" not in self.skipped and (copies := len(every) - len(written)):
            self.problems.append(f"Translations of docs, which are not read: {copies:,}.")
        written.sort(key=lambda name: (name.count("/"), name))
        sizes = accumulate(sum(_status(self.checkout.root / name)[:1]) for name in written)
        taken = [name for name, size in zip(written, sizes, strict=True) if size <= MOST_DOC_BYTES]
        if "docs" not in self.skipped and (surplus := len(written) - len(taken)):
            limit = MOST_DOC_BYTES // 2**20
            self.problems.append(
                f"Docs past the first {limit} MB, which are not read: {surplus:,}."
            )
        for name in taken:
            yield self._source(name, [name], self._doc)

    def history(self) -> Iterator[tuple[str, Callable[[], Passage | None]]]:
        """A mark for each commit to keep. Its files are listed only once `load` names it."""
        for commit, message in commits.explaining(self._log):
            yield f"{commit.sha} {digest(message)[:8]}", partial(self._commit, commit, message)

    def commits_read(self) -> int:
        return 0 if "commits" in self.skipped else len(self._log)

    def load(self, marks: Iterable[str]) -> None:
        shas = [sha for mark in marks if (sha := mark.split()[0]) not in self._changed]
        self._changed |= commits.changed_files(self.checkout.root, shas)

    def _source(
        self, name: str, files: Sequence[str], read: Callable[[Sequence[str]], Iterable[Passage]]
    ) -> Source:
        stamp = stamp_of(self.checkout.root / each for each in files)
        return Source(name, files, stamp, partial(read, files))

    @cached_property
    def _listed(self) -> list[str]:
        return [it for it in self.checkout.files() if FOREIGN.isdisjoint(it.split("/")[:-1])]

    @cached_property
    def _ignored(self) -> set[str]:
        """The rule files that git ignores. They are the user's own."""
        root, names = self.checkout.root, self.checkout.ignored()
        for folder in (it for it in list(names) if it.startswith(rule_files.HOST_FOLDERS)):
            inner = ["CLAUDE*.md", "rules/**/*"] if folder in rule_files.HOST_FOLDERS else []
            inner = ["**/*"] if "/rules/" in folder else inner
            found = (path for each in inner for path in (root / folder).glob(each))
            names += [str(path.relative_to(root)) for path in found]
        return {
            it for it in names if FOREIGN.isdisjoint(it.split("/")) and rule_files.convention(it)
        }

    @cached_property
    def _rule_files(self) -> list[str]:
        likely = (it for it in self._listed if it.endswith((".md", ".mdc", "rules")))
        names = {*filter(rule_files.convention, likely), *self._ignored}
        root = self.checkout.root
        # Of two that say the same, the file is cited before a link to it.
        return sorted(filter(self._is_usable, names), key=lambda it: ((root / it).is_symlink(), it))

    @cached_property
    def _documents(self) -> list[str]:
        names = (it for it in self._listed if it.lower().endswith(SUFFIXES))
        names = (it for it in names if not (self.checkout.root / it).is_symlink())
        return sorted(it for it in names if not rule_files.convention(it) and self._is_usable(it))

    def _is_usable(self, name: str) -> bool:
        """A link may not lead out of the repository."""
        path = self.checkout.root / name
        real = Path(os.path.realpath(path))
        inside = real.is_relative_to(self.checkout.root) and not real.is_relative_to(
            self.checkout.root / ".git"
        )
        return inside and real.is_file() and not (self.excludes(path) or self.excludes(real))

    def _note(self, name: str) -> Note | None:
        path, now = self.checkout.root / name, datetime.now(UTC)
        try:
            document = without_private(notes.load(path), keep_lines=True)
        except (BadInput, OSError) as error:
            self.problems.append(f"{name}: {getattr(error, 'strerror', None) or error}")
            self.unreadable.add(name)
            return None
        document = AS_MARKDOWN.get(path.suffix.lower(), str)(document)
        for line, problem in note_dates.ambiguous(document, now):
            self.problems.append(f"{name}: line {line} {problem}.")
        return notes.parse(path, document, now)

    @cached_property
    def _rule_notes(self) -> list[tuple[str, Note, Reach, bool]]:
        """Each file with its reach, and whether it is personal. An import has its importer's."""
        found = []
        for name in self._rule_files:
            if (note := self._note(name)) and (known := rule_files.convention(name)):
                is_personal = known[1].is_personal or name in self._ignored
                found.append((name, note, rule_files.reach(note, *known), is_personal))
        seen = {(name, reach) for name, _, reach, _ in found}
        for name, note, reach, _ in found:
            reach = replace(reach, hosts=tuple({"claude", "gemini"}.intersection(reach.hosts)))
            for other in map(os.path.normpath, rule_files.imports(note, name)):
                if reach.hosts and (other, reach) not in seen and self._is_usable(other):
                    seen.add((other, reach))
                    is_own = other not in self._listed
                    found += [(other, it, reach, is_own) for it in [self._note(other)] if it]
        return found

    def _rules(self, _files: Sequence[str]) -> Iterator[Passage]:
        shared: set[str] = set()
        for name, note, reach, is_personal in sorted(self._rule_notes, key=lambda it: it[-1]):
            is_export = exported.recognises(note)
            for each in (
                exported.read(note, name) if is_export else rules.read(note, name, reach.globs)
            ):
                if is_personal and each.key not in shared:
                    each = replace(each, owner=str(self.checkout.shared))
                shared.add(each.key)
                self.reaches.setdefault(each.key, []).append(reach)
                yield self._dated(each)

    def _auto_memory(self, files: Sequence[str]) -> Iterator[Passage]:
        for name in files:
            note = None if self.excludes(Path(name)) else self._note(name)
            for each in auto_memory.read(note, name) if note else ():
                each = replace(each, owner=str(self.memory_folder))
                if Path(name).name == auto_memory.INDEX:
                    self.reaches[each.key] = [Reach(("claude",), at_start=True)]
                yield self._dated(each)

    def _decisions(self, files: Sequence[str]) -> Iterator[Passage]:
        records = []
        for name, note in ((name, note) for name in files if (note := self._note(name))):
            if found := None if exported.recognises(note) else decisions.record(note, name):
                records.append(replace(found, passage=self._dated(found.passage)))
            elif not (NOT_A_DOC.search(name) or "template" in note.path.name.lower()):
                yield from self._passages(note, name)
        yield from map(self._dated, decisions.passages(records, datetime.now(UTC)))

    def _doc(self, files: Sequence[str]) -> Iterator[Passage]:
        for name, note in ((name, note) for name in files if (note := self._note(name))):
            yield from self._passages(note, name)

    def _passages(self, note: Note, name: str) -> Iterator[Passage]:
        if exported.recognises(note):
            yield from map(self._dated, exported.read(note, name))
        elif "docs" not in self.skipped:
            yield from map(self._dated, docs.read(note, name))

    def _commit(self, commit: commits.Commit, message: str) -> Passage | None:
        files = self._changed.get(commit.sha, [])
        if any(self.excludes(self.checkout.root / name) for name in files):
            return None
        return commits.passage(commit, message, files)

    @cached_property
    def _log(self) -> list[commits.Commit]:
        return commits.log(self.checkout.root) if self.checkout.tip() else []

    @cached_property
    def _committed(self) -> dict[str, datetime]:
        if not self.is_first:
            return {}
        self.load(commit.sha for commit in self._log)
        dates = {name: it.date for it in self._log[::-1] for name in self._changed.get(it.sha, ())}
        edited = set(self.checkout.uncommitted())
        return {name: date for name, date in dates.items() if name not in edited}

    def _dated(self, passage: Passage) -> Passage:
        if date := passage.date or self._committed.get(passage.path):
            return replace(passage, date=date)
        saved = (self.checkout.root / passage.path).stat().st_mtime
        return replace(passage, date=datetime.fromtimestamp(saved, UTC))


def stamp_of(paths: Iterable[Path]) -> str:
    """Changes when one of the files does, appears or goes."""
    return digest(*(f"{path} {_status(path)}" for path in paths))


def _status(path: Path) -> tuple[int, ...]:
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino
