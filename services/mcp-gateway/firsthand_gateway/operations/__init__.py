"""The operation table, which feeds both the MCP tools and the CLI."""

from typing import Any

from firsthand_gateway.operation import Operation
from firsthand_gateway.operations import (
    code,
    graph,
    history,
    memory,
    recall,
    rooms,
    runtime,
    status,
)

OPERATIONS: dict[str, Operation[Any, Any]] = {
    operation.name: operation
    for area in (status, code, history, runtime, graph, rooms, recall, memory)
    for operation in area.OPERATIONS
}
