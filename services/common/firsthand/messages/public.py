# Generated from proto/ by `make proto`. Do not edit.
"""Every RPC that the gateway offers."""

from __future__ import annotations

from collections.abc import Iterator as _Iterator
from collections.abc import Sequence as _Sequence
from typing import Any as _Any

from firsthand import methods as _methods
from firsthand.messages import code as _code
from firsthand.messages import gateway as _gateway
from firsthand.messages import memory as _memory
from firsthand.messages import recall as _recall

METHODS: tuple[_methods.Method[_Any, _Any], ...] = (
    _code.CodeService.index,
    _code.CodeService.list_repos,
    _code.CodeService.defs,
    _code.CodeService.refs,
    _code.CodeService.callers,
    _code.CodeService.callees,
    _gateway.GatewayService.status,
    _memory.MemoryService.remember,
    _recall.RecallService.recall,
)


class Calls(_methods.Transport):
    """The typed methods of `firsthand.Client`."""

    def index(self, repo: str = "") -> _Iterator[_code.IndexEvent]:
        """Indexes a repository, and reports progress until its code can be queried."""
        return self.download(_code.CodeService.index, _code.IndexRequest(repo=repo))

    def list_repos(self) -> _code.ListReposResponse:
        """Lists the indexed repositories."""
        return self.call(_code.CodeService.list_repos, _code.ListReposRequest())

    def defs(
        self, symbol: str = "", *, repo: str = "", limit: int = 0, page: int = 0
    ) -> _code.CodeAnswer:
        """Finds where a symbol is defined, or outlines a file."""
        return self.call(
            _code.CodeService.defs,
            _code.DefsRequest(symbol=symbol, repo=repo, limit=limit, page=page),
        )

    def refs(
        self, symbol: str = "", *, repo: str = "", limit: int = 0, page: int = 0
    ) -> _code.CodeAnswer:
        """Lists every use of a symbol."""
        return self.call(
            _code.CodeService.refs,
            _code.RefsRequest(symbol=symbol, repo=repo, limit=limit, page=page),
        )

    def callers(
        self, symbol: str = "", *, repo: str = "", limit: int = 0, page: int = 0, depth: int = 0
    ) -> _code.CodeAnswer:
        """Lists the sites that call a symbol."""
        return self.call(
            _code.CodeService.callers,
            _code.CallsRequest(symbol=symbol, repo=repo, limit=limit, page=page, depth=depth),
        )

    def callees(
        self, symbol: str = "", *, repo: str = "", limit: int = 0, page: int = 0, depth: int = 0
    ) -> _code.CodeAnswer:
        """Lists what a symbol calls."""
        return self.call(
            _code.CodeService.callees,
            _code.CallsRequest(symbol=symbol, repo=repo, limit=limit, page=page, depth=depth),
        )

    def status(self, repo: str = "") -> _gateway.StatusResponse:
        """Reports the four services and the indexed repositories. It starts nothing."""
        return self.call(_gateway.GatewayService.status, _gateway.StatusRequest(repo=repo))

    def remember(
        self,
        text: str = "",
        *,
        kind: _memory.Kind | str = "",
        supersedes: str = "",
        valid_from: str = "",
        scope: _memory.Scope | str = "",
        user: str = "",
        container: str = "",
        about: _Sequence[str] = (),
        symptom: str = "",
        applies_to: str = "",
        subject: str = "",
        relation: str = "",
        object: str = "",
        repo: str = "",
        request_id: str = "",
    ) -> _memory.RememberResponse:
        """Stores a memory, with an episode as its source."""
        return self.call(
            _memory.MemoryService.remember,
            _memory.RememberRequest(
                text=text,
                kind=_methods.choice(_memory.Kind, kind, "kind"),
                supersedes=supersedes,
                valid_from=valid_from,
                scope=_methods.choice(_memory.Scope, scope, "scope"),
                user=user,
                container=container,
                about=_methods.many(about),
                symptom=symptom,
                applies_to=applies_to,
                subject=subject,
                relation=relation,
                object=object,
                repo=repo,
                request_id=request_id,
            ),
        )

    def recall(
        self,
        query: str = "",
        *,
        mode: _recall.Mode | str = "",
        stakes: _recall.Stakes | str = "",
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        as_of: str = "",
        repo: str = "",
    ) -> _recall.RecallResponse:
        """Answers STRONG with one memory, WEAK with leads, or MISS."""
        return self.call(
            _recall.RecallService.recall,
            _recall.RecallRequest(
                query=query,
                mode=_methods.choice(_recall.Mode, mode, "mode"),
                stakes=_methods.choice(_recall.Stakes, stakes, "stakes"),
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                as_of=as_of,
                repo=repo,
            ),
        )
