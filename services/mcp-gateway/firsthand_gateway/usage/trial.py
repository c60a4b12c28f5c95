"""Has a real authority, in a home that is thrown away, learn from episodes one at a time."""

import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import tomlkit

from firsthand import config, model_api
from firsthand import home as homes
from firsthand.errors import Unavailable
from firsthand.messages.lifecycle import DescribeRequest, LifecycleService
from firsthand.messages.memory import (
    AddEpisodesRequest,
    EpisodesRequest,
    MemoryService,
    NewEpisode,
    Scope,
)
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand_gateway.usage.lessons import Case, Outcome

POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Candidate:
    """A model to try."""

    settings: model_api.Settings
    key: str
    prompt: str
    most_tokens: int


@contextmanager
def opened(candidate: Candidate | None) -> Iterator["Trial"]:
    """With no candidate, the patterns learn."""
    with tempfile.TemporaryDirectory(prefix="firsthand-") as folder:
        home = Path(folder)
        if candidate:
            extraction = {"prompt": candidate.prompt, "daily_tokens": candidate.most_tokens}
            extraction["patterns"] = False
            tables = {"model": asdict(candidate.settings), "extraction": extraction}
            config.path(home).write_text(tomlkit.dumps(tables))
            model_api.save_key(home, candidate.settings, candidate.key)
        try:
            with closing(Peer(home, homes.AUTHORITY)) as authority:
                yield Trial(authority)
        finally:
            launch.stop(home, homes.AUTHORITY)


class Trial:
    def __init__(self, authority: Peer) -> None:
        self._authority = authority

    def learn(self, case: Case) -> Outcome:
        # Each has a container of its own, so that none is shown what another taught.
        new = NewEpisode(
            key=case.id, kind="transcript", ref=case.id, excerpt=case.excerpt, scope=Scope.CONTAINER
        )
        adding = AddEpisodesRequest(episodes=(new,), container=case.digest)
        spent, started = self._facts().get("tokens_today", 0), time.monotonic()
        (episode,) = self._authority.call(MemoryService.add_episodes, adding).ids
        opening = EpisodesRequest(id=episode, container=case.digest)
        while True:
            found, facts = self._authority.call(MemoryService.episodes, opening), self._facts()
            if found.episodes[0].state != "pending" or facts["extraction"] == "off":
                break
            time.sleep(POLL_SECONDS)
        return Outcome(
            id=case.id,
            firm=[each.text for each in found.memories if not each.tentative],
            tentative=[each.text for each in found.memories if each.tentative],
            failure=found.episodes[0].cause,
            # The count starts again at midnight.
            tokens=max(int(facts.get("tokens_today", 0) - spent), 0),
            seconds=round(time.monotonic() - started, 2),
        )

    def _facts(self) -> Mapping[str, Any]:
        launch.ensure(self._authority.home, homes.AUTHORITY)
        status = self._authority.call(LifecycleService.describe, DescribeRequest(), 30.0)
        if status.facts["extraction"] in ("paused", "stopped"):
            raise Unavailable(status.detail, reason="EXTRACTION_PAUSED")
        return status.facts
