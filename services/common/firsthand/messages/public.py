# Generated from proto/ by `make proto`. Do not edit.
"""The RPCs that the gateway offers, and the others."""

from __future__ import annotations

from collections.abc import Iterable as _Iterable
from collections.abc import Iterator as _Iterator
from collections.abc import Sequence as _Sequence
from typing import Any as _Any

from firsthand.rpc import methods as _methods

from firsthand.messages import adoption as _adoption
from firsthand.messages import anchors as _anchors
from firsthand.messages import code as _code
from firsthand.messages import corrections as _corrections
from firsthand.messages import feed as _feed
from firsthand.messages import gateway as _gateway
from firsthand.messages import graph as _graph
from firsthand.messages import history as _history
from firsthand.messages import lifecycle as _lifecycle
from firsthand.messages import links as _links
from firsthand.messages import memory as _memory
from firsthand.messages import recall as _recall
from firsthand.messages import review as _review
from firsthand.messages import rooms as _rooms
from firsthand.messages import runtime as _runtime
from firsthand.messages import search as _search
from firsthand.messages import store as _store
from firsthand.messages import team as _team

METHODS: tuple[_methods.Method[_Any, _Any], ...] = (
    _adoption.AdoptionService.adopt_texts,
    _adoption.AdoptionService.list_adopted,
    _code.CodeService.index,
    _code.CodeService.list_repos,
    _code.CodeService.defs,
    _code.CodeService.refs,
    _code.CodeService.callers,
    _code.CodeService.callees,
    _code.CodeService.impls,
    _code.CodeService.impact,
    _corrections.CorrectionService.correct,
    _corrections.CorrectionService.list_corrections,
    _gateway.GatewayService.status,
    _gateway.GatewayService.stale_memories,
    _gateway.GatewayService.file_rules,
    _graph.GraphService.path,
    _graph.GraphService.graph_query,
    _graph.GraphService.graph_report,
    _history.HistoryService.intent,
    _history.HistoryService.history,
    _history.HistoryService.tests,
    _memory.MemoryService.remember,
    _memory.MemoryService.episodes,
    _memory.MemoryService.add_episodes,
    _recall.RecallService.recall,
    _recall.RecallService.context,
    _recall.RecallService.ask,
    _recall.RecallService.brief,
    _recall.RecallService.evaluate,
    _review.ReviewService.get_memory,
    _review.ReviewService.list_memories,
    _review.ReviewService.browse,
    _review.ReviewService.get_entity,
    _review.ReviewService.list_entities,
    _review.ReviewService.review_queue,
    _review.ReviewService.get_repository,
    _rooms.RoomService.room,
    _rooms.RoomService.room_task,
    _rooms.RoomService.room_message,
    _runtime.RuntimeService.schema,
    _runtime.RuntimeService.requests,
    _search.SearchService.search,
    _store.StoreService.backup,
    _store.StoreService.restore,
    _store.StoreService.export,
    _store.StoreService.import_,
    _store.StoreService.check_store,
    _team.MembershipService.get_membership,
)
INTERNAL: tuple[_methods.Method[_Any, _Any], ...] = (
    _anchors.AnchorService.resolve_anchors,
    _anchors.AnchorService.check_anchors,
    _feed.FeedService.changes,
    _feed.FeedService.report_conflict,
    _feed.ViewService.view,
    _feed.ViewService.later_that_day,
    _graph.RouteService.route,
    _lifecycle.LifecycleService.describe,
    _links.LinkService.attach_anchors,
    _links.LinkService.anchored,
    _links.LinkService.memory_edges,
    _links.LinkService.memory_path,
    _recall.GateCacheService.sweep_cache,
    _recall.ComparisonService.compare,
    _rooms.RoomStoreService.backup_rooms,
    _rooms.RoomStoreService.restore_rooms,
    _rooms.RoomStoreService.purge_rooms,
    _store.PurgeService.purge,
    _team.TeamService.found_team,
    _team.TeamService.authenticate,
    _team.TeamService.record_refusal,
    _team.TeamService.join,
    _team.TeamService.rotate_token,
    _team.TeamService.leave,
    _team.TeamService.add_member,
    _team.TeamService.invite_member,
    _team.TeamService.list_members,
    _team.TeamService.grant,
    _team.TeamService.revoke,
    _team.TeamService.open_container,
    _team.TeamService.remove_member,
    _team.TeamService.read_audit,
    _team.TeamService.share,
    _team.TeamService.export_own,
    _team.TeamService.purge_own,
)


class Calls(_methods.Transport):
    """The typed methods of `firsthand.Client`."""

    def adopt_texts(
        self,
        texts: _Sequence[_adoption.AdoptedText] = (),
        removed: _Sequence[str] = (),
        *,
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _adoption.AdoptTextsResponse:
        """Stores texts, and ends those that their source no longer holds. A repeat changes
        nothing."""
        return self.call(
            _adoption.AdoptionService.adopt_texts,
            _adoption.AdoptTextsRequest(
                texts=_methods.many(texts),
                removed=_methods.many(removed),
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def list_adopted(
        self, user: str = "", container: str = "", *, repo: str = ""
    ) -> _adoption.ListAdoptedResponse:
        """Lists the texts that memory holds from the current repository's files."""
        return self.call(
            _adoption.AdoptionService.list_adopted,
            _adoption.ListAdoptedRequest(user=user, container=container, repo=repo),
        )

    def index(self, repo: str = "") -> _Iterator[_code.IndexEvent]:
        """Indexes a repository, and reports progress until its code can be queried."""
        return self.download(_code.CodeService.index, _code.IndexRequest(repo=repo))

    def list_repos(self) -> _code.ListReposResponse:
        """Lists the indexed repositories."""
        return self.call(_code.CodeService.list_repos, _code.ListReposRequest())

    def defs(
        self,
        symbol: str = "",
        repo: str = "",
        *,
        limit: int = 0,
        page: int = 0,
        source: bool = False,
        budget: int = 0,
    ) -> _code.CodeAnswer:
        """Finds where a symbol is defined, or outlines a file."""
        return self.call(
            _code.CodeService.defs,
            _code.DefsRequest(
                symbol=symbol, repo=repo, limit=limit, page=page, source=source, budget=budget
            ),
        )

    def refs(
        self,
        symbol: str = "",
        repo: str = "",
        *,
        limit: int = 0,
        page: int = 0,
        text: bool = False,
        regex: bool = False,
        ignore_case: bool = False,
        whole_word: bool = False,
        path: str = "",
        across: bool = False,
    ) -> _code.CodeAnswer:
        """Lists every use of a symbol."""
        return self.call(
            _code.CodeService.refs,
            _code.RefsRequest(
                symbol=symbol,
                repo=repo,
                limit=limit,
                page=page,
                text=text,
                regex=regex,
                ignore_case=ignore_case,
                whole_word=whole_word,
                path=path,
                across=across,
            ),
        )

    def callers(
        self,
        symbol: str = "",
        repo: str = "",
        *,
        limit: int = 0,
        page: int = 0,
        depth: int = 0,
        across: bool = False,
    ) -> _code.CodeAnswer:
        """Lists the sites that call a symbol."""
        return self.call(
            _code.CodeService.callers,
            _code.CallsRequest(
                symbol=symbol, repo=repo, limit=limit, page=page, depth=depth, across=across
            ),
        )

    def callees(
        self,
        symbol: str = "",
        repo: str = "",
        *,
        limit: int = 0,
        page: int = 0,
        depth: int = 0,
        across: bool = False,
    ) -> _code.CodeAnswer:
        """Lists what a symbol calls."""
        return self.call(
            _code.CodeService.callees,
            _code.CallsRequest(
                symbol=symbol, repo=repo, limit=limit, page=page, depth=depth, across=across
            ),
        )

    def impls(
        self, symbol: str = "", repo: str = "", *, limit: int = 0, page: int = 0
    ) -> _code.CodeAnswer:
        """Lists a type's subclasses and implementations, or a method's overrides."""
        return self.call(
            _code.CodeService.impls,
            _code.ImplsRequest(symbol=symbol, repo=repo, limit=limit, page=page),
        )

    def impact(
        self,
        symbol: str = "",
        repo: str = "",
        *,
        limit: int = 0,
        page: int = 0,
        depth: int = 0,
        base: str = "",
        guesses: bool = False,
        markdown: bool = False,
        fail_on: _Sequence[str] = (),
        across: bool = False,
    ) -> _code.ImpactAnswer:
        """Lists what depends on a symbol, a file or a change, and the tests that reach it."""
        return self.call(
            _code.CodeService.impact,
            _code.ImpactRequest(
                symbol=symbol,
                repo=repo,
                limit=limit,
                page=page,
                depth=depth,
                base=base,
                guesses=guesses,
                markdown=markdown,
                fail_on=_methods.many(fail_on),
                across=across,
            ),
        )

    def correct(
        self,
        action: _corrections.CorrectAction | str = "",
        id: str = "",
        *,
        reason: str = "",
        text: str = "",
        object: str = "",
        valid_from: str = "",
        valid_to: str = "",
        alias: str = "",
        other: str = "",
        memories: _Sequence[str] = (),
        request_id: str = "",
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _corrections.CorrectResponse:
        """Makes or undoes a correction."""
        return self.call(
            _corrections.CorrectionService.correct,
            _corrections.CorrectRequest(
                action=_methods.choice(_corrections.CorrectAction, action, "action"),
                id=id,
                reason=reason,
                text=text,
                object=object,
                valid_from=valid_from,
                valid_to=valid_to,
                alias=alias,
                other=other,
                memories=_methods.many(memories),
                request_id=request_id,
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def list_corrections(
        self,
        target: str = "",
        limit: int = 0,
        *,
        page: int = 0,
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _corrections.ListCorrectionsResponse:
        """Lists corrections, newest first."""
        return self.call(
            _corrections.CorrectionService.list_corrections,
            _corrections.ListCorrectionsRequest(
                target=target,
                limit=limit,
                page=page,
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def status(self, repo: str = "") -> _gateway.StatusResponse:
        """Reports the four services and the indexed repositories. It starts nothing."""
        return self.call(_gateway.GatewayService.status, _gateway.StatusRequest(repo=repo))

    def stale_memories(
        self,
        repo: str = "",
        user: str = "",
        *,
        container: str = "",
        id: str = "",
        with_diffs: bool = False,
    ) -> _gateway.StaleMemoriesResponse:
        """Lists the current memories whose anchored code has changed or gone."""
        return self.call(
            _gateway.GatewayService.stale_memories,
            _gateway.StaleMemoriesRequest(
                repo=repo, user=user, container=container, id=id, with_diffs=with_diffs
            ),
        )

    def file_rules(
        self,
        paths: _Sequence[str] = (),
        repo: str = "",
        *,
        host: str = "",
        known: _Sequence[str] = (),
    ) -> _gateway.FileRulesResponse:
        """Gives the current rules about some files: decisions and constraints that are anchored
        in them, and adopted rules whose globs match. The anchors are not compared with the
        code."""
        return self.call(
            _gateway.GatewayService.file_rules,
            _gateway.FileRulesRequest(
                paths=_methods.many(paths), repo=repo, host=host, known=_methods.many(known)
            ),
        )

    def path(
        self,
        source: str = "",
        target: str = "",
        *,
        repo: str = "",
        min_confidence: float = 0.0,
        domains: _Sequence[str] = (),
        hubs: bool = False,
        as_of: str = "",
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        across: bool = False,
    ) -> _graph.PathResponse:
        """Finds the shortest route between two nodes. The gateway joins memory to it."""
        return self.call(
            _graph.GraphService.path,
            _graph.PathRequest(
                source=source,
                target=target,
                repo=repo,
                min_confidence=min_confidence,
                domains=_methods.many(domains),
                hubs=hubs,
                as_of=as_of,
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                across=across,
            ),
        )

    def graph_query(
        self,
        node: str = "",
        search: str = "",
        *,
        cypher: str = "",
        kind: str = "",
        direction: _graph.EdgeDirection | str = "",
        min_confidence: float = 0.0,
        domains: _Sequence[str] = (),
        repo: str = "",
        limit: int = 0,
        page: int = 0,
    ) -> _graph.GraphQueryResponse:
        """Finds nodes, lists a node's neighbours, or runs read-only Cypher."""
        return self.call(
            _graph.GraphService.graph_query,
            _graph.GraphQueryRequest(
                node=node,
                search=search,
                cypher=cypher,
                kind=kind,
                direction=_methods.choice(_graph.EdgeDirection, direction, "direction"),
                min_confidence=min_confidence,
                domains=_methods.many(domains),
                repo=repo,
                limit=limit,
                page=page,
            ),
        )

    def graph_report(
        self, repo: str = "", limit: int = 0, *, page: int = 0, community: int = 0
    ) -> _graph.GraphReportResponse:
        """Describes the graph: its most connected nodes and its communities."""
        return self.call(
            _graph.GraphService.graph_report,
            _graph.GraphReportRequest(repo=repo, limit=limit, page=page, community=community),
        )

    def intent(
        self, symbol: str = "", repo: str = "", *, limit: int = 0, page: int = 0
    ) -> _history.IntentResponse:
        """Gives the blame record of a line or a symbol, and the commit that introduced it."""
        return self.call(
            _history.HistoryService.intent,
            _history.IntentRequest(symbol=symbol, repo=repo, limit=limit, page=page),
        )

    def history(
        self,
        symbol: str = "",
        view: _history.HistoryView | str = "",
        *,
        since: str = "",
        repo: str = "",
        limit: int = 0,
        page: int = 0,
    ) -> _history.HistoryResponse:
        """Gives the commits, contributors, hotspots and co-change of a file, a symbol or a
        folder."""
        return self.call(
            _history.HistoryService.history,
            _history.HistoryRequest(
                symbol=symbol,
                view=_methods.choice(_history.HistoryView, view, "view"),
                since=since,
                repo=repo,
                limit=limit,
                page=page,
            ),
        )

    def tests(
        self, symbol: str = "", repo: str = "", *, limit: int = 0, page: int = 0, base: str = ""
    ) -> _history.TestsResponse:
        """Lists the tests that were measured to run a symbol, and those that only can reach
        it."""
        return self.call(
            _history.HistoryService.tests,
            _history.TestsRequest(symbol=symbol, repo=repo, limit=limit, page=page, base=base),
        )

    def remember(
        self,
        text: str = "",
        kind: _memory.Kind | str = "",
        *,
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
        everywhere: bool = False,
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
                everywhere=everywhere,
            ),
        )

    def episodes(
        self,
        id: str = "",
        entity: str = "",
        *,
        memory: str = "",
        query: str = "",
        around: int = 0,
        as_of: str = "",
        known_at: str = "",
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        limit: int = 0,
        page: int = 0,
        repo: str = "",
        keys: _Sequence[str] = (),
    ) -> _memory.EpisodesResponse:
        """Opens one episode, or lists those of an entity, a memory or a query."""
        return self.call(
            _memory.MemoryService.episodes,
            _memory.EpisodesRequest(
                id=id,
                entity=entity,
                memory=memory,
                query=query,
                around=around,
                as_of=as_of,
                known_at=known_at,
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                limit=limit,
                page=page,
                repo=repo,
                keys=_methods.many(keys),
            ),
        )

    def add_episodes(
        self, episodes: _Sequence[_memory.NewEpisode] = (), user: str = "", *, container: str = ""
    ) -> _memory.AddEpisodesResponse:
        """Stores spans of transcripts, runs and seed files. Sending one again changes
        nothing."""
        return self.call(
            _memory.MemoryService.add_episodes,
            _memory.AddEpisodesRequest(
                episodes=_methods.many(episodes), user=user, container=container
            ),
        )

    def recall(
        self,
        query: str = "",
        mode: _recall.Mode | str = "",
        *,
        stakes: _recall.Stakes | str = "",
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        as_of: str = "",
        repo: str = "",
        known_at: str = "",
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
                known_at=known_at,
            ),
        )

    def context(
        self,
        query: str = "",
        budget: int = 0,
        *,
        mode: _recall.Mode | str = "",
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        as_of: str = "",
        repo: str = "",
        known_at: str = "",
        listener: _recall.Listener | None = None,
    ) -> _recall.ContextResponse:
        """Packs the relevant memories into a token budget. With no query, gives the scope's
        orientation."""
        return self.call(
            _recall.RecallService.context,
            _recall.ContextRequest(
                query=query,
                budget=budget,
                mode=_methods.choice(_recall.Mode, mode, "mode"),
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                as_of=as_of,
                repo=repo,
                known_at=known_at,
                listener=listener,
            ),
        )

    def ask(
        self,
        query: str = "",
        mode: _recall.Mode | str = "",
        *,
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        as_of: str = "",
        repo: str = "",
        known_at: str = "",
    ) -> _recall.AskResponse:
        """Answers from several memories, with citations: through the configured model, or by
        quoting."""
        return self.call(
            _recall.RecallService.ask,
            _recall.AskRequest(
                query=query,
                mode=_methods.choice(_recall.Mode, mode, "mode"),
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                as_of=as_of,
                repo=repo,
                known_at=known_at,
            ),
        )

    def brief(
        self, query: str = "", repo: str = "", *, listener: _recall.Listener | None = None
    ) -> _recall.BriefResponse:
        """Gives what an agent should be told, unasked, about its user's prompt. Often that is
        nothing."""
        return self.call(
            _recall.RecallService.brief,
            _recall.BriefRequest(query=query, repo=repo, listener=listener),
        )

    def evaluate(
        self,
        queries: _Sequence[_recall.TrialQuery] = (),
        memories: _Sequence[_recall.TrialMemory] = (),
        *,
        mode: _recall.Mode | str = "",
        stakes: _recall.Stakes | str = "",
        repo: str = "",
    ) -> _Iterator[_recall.EvaluateResponse]:
        """Scores labelled queries, beside two baselines. It sends progress, and the scores
        last."""
        return self.download(
            _recall.RecallService.evaluate,
            _recall.EvaluateRequest(
                queries=_methods.many(queries),
                memories=_methods.many(memories),
                mode=_methods.choice(_recall.Mode, mode, "mode"),
                stakes=_methods.choice(_recall.Stakes, stakes, "stakes"),
                repo=repo,
            ),
        )

    def get_memory(
        self,
        id: str = "",
        limit: int = 0,
        *,
        page: int = 0,
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _review.GetMemoryResponse:
        """Gives one memory, with its sources, lineage and corrections."""
        return self.call(
            _review.ReviewService.get_memory,
            _review.GetMemoryRequest(
                id=id,
                limit=limit,
                page=page,
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def list_memories(
        self,
        entity: str = "",
        query: str = "",
        *,
        kind: _memory.Kind | str = "",
        as_of: str = "",
        known_at: str = "",
        history: bool = False,
        anchored: bool = False,
        limit: int = 0,
        page: int = 0,
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _review.ListMemoriesResponse:
        """Lists or searches memories, newest first. With `entity`, it is that entity's
        timeline."""
        return self.call(
            _review.ReviewService.list_memories,
            _review.ListMemoriesRequest(
                entity=entity,
                query=query,
                kind=_methods.choice(_memory.Kind, kind, "kind"),
                as_of=as_of,
                known_at=known_at,
                history=history,
                anchored=anchored,
                limit=limit,
                page=page,
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def browse(
        self,
        query: str = "",
        kind: str = "",
        *,
        repository: str = "",
        author: str = "",
        written_to: _memory.Scope | str = "",
        state: _review.BrowseState | str = "",
        ids: _Sequence[str] = (),
        by_valid_time: bool = False,
        oldest_first: bool = False,
        limit: int = 0,
        page: int = 0,
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _review.BrowseResponse:
        """Lists memories and episodes together, narrowed and sorted as asked."""
        return self.call(
            _review.ReviewService.browse,
            _review.BrowseRequest(
                query=query,
                kind=kind,
                repository=repository,
                author=author,
                written_to=_methods.choice(_memory.Scope, written_to, "written_to"),
                state=_methods.choice(_review.BrowseState, state, "state"),
                ids=_methods.many(ids),
                by_valid_time=by_valid_time,
                oldest_first=oldest_first,
                limit=limit,
                page=page,
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def get_entity(
        self,
        entity: str = "",
        as_of: str = "",
        *,
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _memory.Entity:
        """Gives an entity's card."""
        return self.call(
            _review.ReviewService.get_entity,
            _review.GetEntityRequest(
                entity=entity,
                as_of=as_of,
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def list_entities(
        self,
        query: str = "",
        limit: int = 0,
        *,
        page: int = 0,
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _review.ListEntitiesResponse:
        """Lists or searches entities, by name."""
        return self.call(
            _review.ReviewService.list_entities,
            _review.ListEntitiesRequest(
                query=query,
                limit=limit,
                page=page,
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def review_queue(
        self,
        limit: int = 0,
        page: int = 0,
        *,
        scope: _memory.ReadScope | str = "",
        user: str = "",
        container: str = "",
        repo: str = "",
    ) -> _review.ReviewQueueResponse:
        """Lists what waits for a person's judgement."""
        return self.call(
            _review.ReviewService.review_queue,
            _review.ReviewQueueRequest(
                limit=limit,
                page=page,
                scope=_methods.choice(_memory.ReadScope, scope, "scope"),
                user=user,
                container=container,
                repo=repo,
            ),
        )

    def get_repository(self, repo: str = "") -> _review.GetRepositoryResponse:
        """Gives the current repository as memory knows it, with its joins and proposed
        joins."""
        return self.call(
            _review.ReviewService.get_repository, _review.GetRepositoryRequest(repo=repo)
        )

    def room(
        self,
        action: _rooms.RoomAction | str = "",
        room: str = "",
        *,
        goal: str = "",
        limit: int = 0,
        page: int = 0,
    ) -> _rooms.RoomResponse:
        """Lists rooms, or opens, shows or closes one."""
        return self.call(
            _rooms.RoomService.room,
            _rooms.RoomRequest(
                action=_methods.choice(_rooms.RoomAction, action, "action"),
                room=room,
                goal=goal,
                limit=limit,
                page=page,
            ),
        )

    def room_task(
        self,
        room: str = "",
        action: _rooms.TaskAction | str = "",
        *,
        task: int = 0,
        agent: str = "",
        title: str = "",
        note: str = "",
        depends_on: _Sequence[str] = (),
        lease_seconds: int = 0,
        state: _rooms.TaskState | str = "",
        limit: int = 0,
        page: int = 0,
        request_id: str = "",
    ) -> _rooms.RoomTaskResponse:
        """Lists a room's tasks, or adds, claims or moves one."""
        return self.call(
            _rooms.RoomService.room_task,
            _rooms.RoomTaskRequest(
                room=room,
                action=_methods.choice(_rooms.TaskAction, action, "action"),
                task=task,
                agent=agent,
                title=title,
                note=note,
                depends_on=_methods.many(depends_on),
                lease_seconds=lease_seconds,
                state=_methods.choice(_rooms.TaskState, state, "state"),
                limit=limit,
                page=page,
                request_id=request_id,
            ),
        )

    def room_message(
        self,
        room: str = "",
        text: str = "",
        *,
        agent: str = "",
        kind: _rooms.MessageKind | str = "",
        reply_to: int = 0,
        cursor: int = 0,
        wait_seconds: float = 0.0,
        limit: int = 0,
        request_id: str = "",
    ) -> _rooms.RoomMessageResponse:
        """Posts to a room's channel, or reads it."""
        return self.call(
            _rooms.RoomService.room_message,
            _rooms.RoomMessageRequest(
                room=room,
                text=text,
                agent=agent,
                kind=_methods.choice(_rooms.MessageKind, kind, "kind"),
                reply_to=reply_to,
                cursor=cursor,
                wait_seconds=wait_seconds,
                limit=limit,
                request_id=request_id,
            ),
        )

    def schema(
        self,
        table: str = "",
        search: str = "",
        *,
        show: _runtime.SchemaListing | str = "",
        database: str = "",
        repo: str = "",
        limit: int = 0,
        page: int = 0,
        forget: bool = False,
    ) -> _runtime.SchemaAnswer:
        """Describes or searches tables, and lists relations, indexes and enums."""
        return self.call(
            _runtime.RuntimeService.schema,
            _runtime.SchemaRequest(
                table=table,
                search=search,
                show=_methods.choice(_runtime.SchemaListing, show, "show"),
                database=database,
                repo=repo,
                limit=limit,
                page=page,
                forget=forget,
            ),
        )

    def requests(
        self,
        id: str = "",
        show: _runtime.RequestsListing | str = "",
        *,
        method: str = "",
        path: str = "",
        status: str = "",
        search: str = "",
        repo: str = "",
        limit: int = 0,
        page: int = 0,
    ) -> _runtime.RequestsAnswer:
        """Lists, filters and opens captured exchanges, and lists endpoints with their
        handlers."""
        return self.call(
            _runtime.RuntimeService.requests,
            _runtime.RequestsRequest(
                id=id,
                show=_methods.choice(_runtime.RequestsListing, show, "show"),
                method=method,
                path=path,
                status=status,
                search=search,
                repo=repo,
                limit=limit,
                page=page,
            ),
        )

    def search(
        self,
        query: str = "",
        path: str = "",
        *,
        kind: str = "",
        repo: str = "",
        limit: int = 0,
        page: int = 0,
        source: bool = False,
    ) -> _search.SearchResponse:
        """Finds the code that some words, a stack trace or an issue are about."""
        return self.call(
            _search.SearchService.search,
            _search.SearchRequest(
                query=query, path=path, kind=kind, repo=repo, limit=limit, page=page, source=source
            ),
        )

    def backup(self, path: str = "", keep: int = 0) -> _store.BackupResponse:
        """Writes a verified copy, while serving."""
        return self.call(_store.StoreService.backup, _store.BackupRequest(path=path, keep=keep))

    def restore(self, path: str = "", rooms_only: bool = False) -> _store.RestoreResponse:
        """Verifies a backup, sets the present store aside, and serves the backup."""
        return self.call(
            _store.StoreService.restore, _store.RestoreRequest(path=path, rooms_only=rooms_only)
        )

    def export(self) -> _Iterator[_store.ExportPart]:
        """Streams everything as JSON Lines."""
        return self.download(_store.StoreService.export, _store.ExportRequest())

    def import_(self, parts: _Iterable[_store.ExportPart]) -> _store.ImportResponse:
        """Merges an export into the store. A bad one adds nothing; one that broke off can be
        sent again."""
        return self.upload(_store.StoreService.import_, parts)

    def check_store(self) -> _store.CheckStoreResponse:
        """Checks the store's integrity, and reports its backups and queues."""
        return self.call(_store.StoreService.check_store, _store.CheckStoreRequest())

    def get_membership(self) -> _team.Membership:
        """Gives the caller's name and role on a team. Both are empty where there is no team."""
        return self.call(_team.MembershipService.get_membership, _team.GetMembershipRequest())
