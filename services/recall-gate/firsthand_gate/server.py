"""The gate's RPCs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from firsthand import serving
from firsthand.messages.recall import GateCacheService, RecallService
from firsthand_gate.gate import Gate


@contextmanager
def opened(home: Path) -> Iterator[serving.Service]:
    gate = Gate(home)
    handlers = [
        RecallService.recall.to(gate.recall),
        RecallService.context.to(gate.context),
        RecallService.ask.to(gate.ask),
        RecallService.evaluate.to(gate.evaluate),
        GateCacheService.sweep_cache.to(gate.sweep_cache),
    ]
    gate.start()
    try:
        yield serving.Service(handlers, gate.describe)
    finally:
        gate.stop()
