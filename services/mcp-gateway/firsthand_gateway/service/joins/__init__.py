"""RPCs that need more than one service. The graph and the memory meet only here."""

from functools import partial

from firsthand.messages.code import CodeService
from firsthand.messages.corrections import CorrectionService
from firsthand.messages.gateway import GatewayService
from firsthand.messages.graph import GraphService
from firsthand.messages.history import HistoryService
from firsthand.messages.memory import MemoryService
from firsthand.messages.recall import RecallService
from firsthand.messages.review import ReviewService
from firsthand.messages.search import SearchService
from firsthand.messages.store import StoreService
from firsthand.rpc.methods import Handler
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins import (
    backups,
    brief,
    episodes,
    file_rules,
    midnight,
    path,
    reads,
    status,
    writes,
)
from firsthand_gateway.service.joins.anchored import AnchoredMemories
from firsthand_gateway.service.joins.remembered import with_remembered
from firsthand_gateway.service.joins.usage import Usage
from firsthand_gateway.service.outbox import Outbox


def handlers(backends: Backends, outbox: Outbox) -> list[Handler]:
    anchored, usage = AnchoredMemories(backends), Usage(backends)
    answers = (
        RecallService.recall.to(partial(midnight.noting, backends, reads.recall)),
        RecallService.context.to(partial(midnight.noting, backends, reads.context)),
        RecallService.ask.to(partial(midnight.noting, backends, reads.ask)),
        RecallService.brief.to(partial(brief.brief, backends)),
    )
    return [
        GatewayService.status.to(partial(status.status, backends)),
        GatewayService.stale_memories.to(partial(reads.stale_memories, backends)),
        GatewayService.file_rules.to(partial(file_rules.file_rules, backends, anchored)),
        MemoryService.remember.to(partial(writes.remember, backends, outbox)),
        CorrectionService.correct.to(partial(usage.correct, partial(writes.correct, backends))),
        MemoryService.episodes.to(partial(midnight.noting, backends, episodes.episodes)),
        *map(usage.counting, answers),
        ReviewService.get_entity.to(partial(reads.get_entity, backends)),
        StoreService.backup.to(partial(backups.backup, backends)),
        StoreService.restore.to(partial(backups.restore, backends)),
        GraphService.path.to(partial(midnight.noting, backends, path.path)),
        *(
            Handler(method, partial(with_remembered, backends, anchored, method))
            for method in (
                SearchService.search,
                CodeService.defs,
                CodeService.impact,
                HistoryService.intent,
            )
        ),
    ]
