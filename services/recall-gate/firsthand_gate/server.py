"""The gate's RPCs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from firsthand.messages.recall import ComparisonService, GateCacheService, RecallService
from firsthand.rpc import server
from firsthand_gate.service import Gate


@contextmanager
def opened(home: Path) -> Iterator[server.Service]:
    gate = Gate(home)
    handlers = [
        RecallService.recall.to(gate.recall),
        RecallService.context.to(gate.context),
        RecallService.ask.to(gate.ask),
        RecallService.brief.to(gate.brief),
        ComparisonService.compare.to(gate.compare),
        RecallService.evaluate.to(gate.evaluate),
        GateCacheService.sweep_cache.to(gate.sweep_cache),
    ]
    gate.start()
    try:
        yield server.Service(handlers, gate.describe)
    finally:
        gate.stop()
