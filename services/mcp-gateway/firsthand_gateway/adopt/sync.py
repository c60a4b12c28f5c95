"""Reads what has changed in an adopted repository, and brings memory into step with it."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from firsthand import __version__, config, repository
from firsthand.errors import Refused
from firsthand.files import write_atomically
from firsthand.messages.adoption import (
    AdoptedText,
    AdoptionService,
    AdoptTextsRequest,
    AdoptTextsResponse,
    ListAdoptedRequest,
)
from firsthand.messages.common import Progress, Repository
from firsthand.messages.memory import Scope
from firsthand.rpc.methods import Transport
from firsthand_gateway.adopt import sources, state
from firsthand_gateway.adopt.checkout import Checkout
from firsthand_gateway.adopt.sources import Source, Survey
from firsthand_gateway.adopt.state import Adoption, Sent
from firsthand_gateway.adopt.texts import Passage
from firsthand_gateway.ingest import projects
from firsthand_gateway.ingest.exchanges import digest
from firsthand_gateway.ingest.turns import Place

# Each batch is one transaction, which a `remember` has to wait for. Statements go together as far
# as they can, since an edit is recognised only beside the text that it replaces.
EPISODES_IN_BATCH = 250
STATEMENTS_IN_BATCH = 2_000
# git writes the files before it moves HEAD, and some editors remove a file before they write it.
SETTLE_SECONDS = 0.1
OUTCOMES = ("added", "unchanged", "suppressed", "superseded", "ended")


@dataclass
class Reading:
    """What a repository holds now, ready to be shown and sent."""

    adoption: Adoption
    """As it will stand once this is sent, but for the new memories' ids."""
    survey: Survey
    before: dict[str, Sent]
    new: dict[str, Passage] = field(default_factory=dict)
    """By mark."""
    is_whole: bool = True
    """False when some source was passed over."""


def read(home: Path, adoption: Adoption, *, afresh: bool) -> Reading:
    """Reads every source, or only those that have changed. Off the adopted branch, reads none."""
    checkout = Checkout(Path(adoption.root))
    known = projects.Projects(home, projects.settings(home).exclude)
    if known.patterns and known.excludes(Place(folder=adoption.root)):
        raise Refused(
            f"`[ingest] exclude` names {adoption.root}, so nothing is taken from it.",
            f"To adopt it, change that in {home / 'config.toml'}.",
            reason="EXCLUDED",
        )
    survey = Survey(
        checkout,
        Path(adoption.memory_folder),
        known.excludes_path if known.patterns else lambda _: False,
        adoption.skipped,
        is_first=afresh,
    )
    before = adoption.sources
    reading = Reading(replace(adoption, sources=dict(before)), survey, before)
    salt = digest(known.patterns, adoption.skipped)
    _read_source(reading, survey.personal(), salt, afresh=afresh)
    files = [
        checkout.root / name for name in adoption.watched if not (checkout.root / name).is_dir()
    ]
    steady = sources.stamp_of(watched := [*checkout.signs()[:1], *files])
    if not (is_same_repository(home, adoption) and _is_on_branch(checkout, adoption)):
        return replace(reading, is_whole=False)
    personal = replace(reading, new=dict(reading.new), is_whole=False)
    reading.adoption = replace(adoption, sources=dict(reading.adoption.sources))
    _read_branch(reading, salt, afresh=afresh)
    if reading.adoption.sources != before:
        time.sleep(SETTLE_SECONDS)
    if _is_on_branch(checkout, adoption) and steady == sources.stamp_of(watched):
        return reading
    survey.problems.append("The checkout changed while it was read, so its files wait.")
    return personal


def is_same_repository(home: Path, adoption: Adoption) -> bool:
    adopted = Repository(aliases=tuple(adoption.aliases), checkout=adoption.checkout)
    root, machine = Path(adoption.root), config.identity(home).machine
    return root.is_dir() and repository.same(adopted, repository.identify(root, machine))


def _is_on_branch(checkout: Checkout, adoption: Adoption) -> bool:
    return not checkout.is_busy() and checkout.branch() == adoption.branch


def _read_branch(reading: Reading, salt: str, *, afresh: bool) -> None:
    survey, now = reading.survey, reading.adoption.sources
    found = list(survey.of_branch())
    due = [it for it in found if afresh or _stamp(it, salt) != now.get(it.name, Sent()).stamp]
    edited = set(survey.checkout.uncommitted()) if due else set()
    borrowed = survey.checkout.borrowed([name for it in due for name in it.files if name in edited])
    survey.problems += [f"{name} is as another branch has it, so it waits." for name in borrowed]
    for source in due:
        if borrowed.isdisjoint(source.files):
            _read_source(reading, source, salt, afresh=afresh)
        else:
            reading.is_whole = False
    for name in now.keys() - {sources.AUTO_MEMORY, *(each.name for each in found)}:
        del now[name]
    if "commits" not in reading.adoption.skipped:
        _read_history(reading, digest(survey.checkout.tip(), salt), afresh=afresh)
    files = {Path(name) for each in found for name in each.files}
    reading.adoption.watched = sorted(map(str, files.union(*(each.parents for each in files))))


def _stamp(source: Source, salt: str) -> str:
    return digest(source.stamp, salt, __version__)


def _read_source(reading: Reading, source: Source, salt: str, *, afresh: bool) -> None:
    before, stamp = reading.before.get(source.name, Sent()), _stamp(source, salt)
    if stamp == before.stamp and not afresh:
        return
    passages: dict[str, Passage] = {}
    for each in source.read():
        passages.setdefault(each.key, each)
    # A file that cannot be read has not lost its rules.
    texts = {mark: it for mark, it in before.texts.items() if it[1] in reading.survey.unreadable}
    for key, each in passages.items():
        heir = each.superseded_by.key if each.superseded_by else bool(each.valid_to)
        mark = digest(key, each.path, each.lines, each.excerpt, heir)[:16]
        texts[mark] = before.texts.get(mark) or [key, each.path, ""]
        if afresh or mark not in before.texts:
            reading.new[mark] = each
    reading.adoption.sources[source.name] = Sent(stamp, texts)


def _read_history(reading: Reading, stamp: str, *, afresh: bool) -> None:
    before = Sent() if afresh else reading.before.get(sources.COMMITS, Sent())
    if before.stamp == stamp:
        reading.adoption.sources[sources.COMMITS] = before
        return
    history = dict(reading.survey.history())
    texts = {mark: it for mark, it in before.texts.items() if mark in history}
    reading.survey.load(history.keys() - texts.keys())
    for mark, passage in history.items():
        if mark not in texts and (each := passage()):
            reading.new[mark], texts[mark] = each, [each.key, "", ""]
    reading.adoption.sources[sources.COMMITS] = Sent(stamp, texts)


def follow(home: Path, path: Path, memory: Transport) -> Counter[str]:
    """One pass over a repository that was adopted earlier."""
    with state.locked(path):
        if (adoption := state.load(path)) is None:
            return Counter()
        reading = read(home, adoption, afresh=False)
        if reading.adoption == adoption:
            return Counter()
        epoch = memory.call(AdoptionService.adopt_texts, AdoptTextsRequest()).epoch
        if adoption.setting != _setting(home, epoch):
            # A restore or a purge may have taken what was sent.
            reading = read(home, adoption, afresh=True)
            return send(home, path, reading, memory, reconcile=True)
        return send(home, path, reading, memory)


def send(
    home: Path,
    path: Path,
    reading: Reading,
    memory: Transport,
    progress: Callable[[Progress], None] = lambda _: None,
    *,
    reconcile: bool = False,
) -> Counter[str]:
    """With `reconcile`, it also ends what memory holds from files that it does not know of."""
    adoption, root = reading.adoption, Path(reading.adoption.root)
    held = {key for each in reading.before.values() for key, *_ in each.texts.values()}
    if reconcile and reading.is_whole:
        listed = memory.call(AdoptionService.list_adopted, ListAdoptedRequest(repo=str(root)))
        unreadable = reading.survey.unreadable
        held.update(key for key, name in listed.conversations.items() if name not in unreadable)
        adoption.setting = _setting(home, listed.epoch)
    entries = [(mark, it) for each in adoption.sources.values() for mark, it in each.texts.items()]
    removed = held - {key for _, (key, *_) in entries}
    machine = config.identity(home).machine
    identity = repository.identify(root, machine)

    def message(each: Passage) -> AdoptedText:
        in_file = f"{machine}:{root / each.path}:{each.lines[0]}-{each.lines[1]}"
        ref = each.path if each.source == "commit" else in_file
        return each.message(ref, identity, Scope.USER if each.owner else Scope.CONTAINER)

    request = AdoptTextsRequest(repo=str(root), removed=tuple(sorted(removed)))
    counts, ids = store(memory, list(reading.new.values()), message, request, progress)
    for _, entry in entries:
        entry[2] = ids.get(entry[0], entry[2])
    _save_reaches(path, reading)
    state.save(path, adoption)
    return counts


def store(
    memory: Transport,
    passages: Sequence[Passage],
    message: Callable[[Passage], AdoptedText],
    first: AdoptTextsRequest,
    progress: Callable[[Progress], None],
) -> tuple[Counter[str], dict[str, str]]:
    """Sends statements before episodes. Returns the outcomes, and each key's memory id."""
    counts, ids, request = Counter[str](), dict[str, str](), first
    for batch in _batches(passages) if passages or not first.removed else [[]]:
        request = replace(request, texts=tuple(map(message, batch)))
        answer: AdoptTextsResponse = memory.call(AdoptionService.adopt_texts, request)
        counts.update({name: getattr(answer, name) for name in OUTCOMES})
        ids.update(zip((each.key for each in batch), answer.ids, strict=True))
        progress(Progress(activity="Storing", done=len(ids), total=len(passages), unit="texts"))
        request = replace(request, removed=())
    return counts, ids


def _batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    for has_text, size in ((True, STATEMENTS_IN_BATCH), (False, EPISODES_IN_BATCH)):
        chosen = [each for each in passages if bool(each.text) == has_text]
        yield from (chosen[start : start + size] for start in range(0, len(chosen), size))


def _setting(home: Path, epoch: str) -> str:
    return digest(epoch, config.identity(home).user)


def _save_reaches(path: Path, reading: Reading) -> None:
    """Each source that was read replaces its own part of the list."""
    file, listed = state.reach_path(path), []
    try:
        earlier = json.loads(file.read_bytes())
    except (OSError, ValueError):
        earlier = []
    for name in (sources.RULES, sources.AUTO_MEMORY):
        sent = reading.adoption.sources.get(name, Sent())
        if sent is reading.before.get(name):
            listed += [each for each in earlier if each["source"] == name]
            continue
        reached = defaultdict(list)
        for key, _, memory in (each for each in sent.texts.values() if each[2]):
            for reach in reading.survey.reaches.get(key, ()):
                reached[reach].append(memory)
        listed += [{**asdict(reach), "source": name, "ids": ids} for reach, ids in reached.items()]
    write_atomically(file, json.dumps(listed).encode())


def stop(path: Path, root: Path, memory: Transport) -> int:
    """Ends all that was adopted, and follows the repository no more. Returns how much ended."""
    with state.locked(path):
        adoption = state.load(path)
        listed = memory.call(AdoptionService.list_adopted, ListAdoptedRequest(repo=str(root)))
        sent = adoption.sources.values() if adoption else ()
        keys = {*listed.conversations, *(key for it in sent for key, *_ in it.texts.values())}
        request = AdoptTextsRequest(repo=str(root), removed=tuple(sorted(keys)))
        ended = memory.call(AdoptionService.adopt_texts, request).ended
        for each in (path, state.reach_path(path)):
            each.unlink(missing_ok=True)
        return ended
