"""The operation table, which feeds both the MCP tools and the CLI."""

from typing import Any

from firsthand_gateway.operations import (
    code,
    graph,
    history,
    impact,
    memory,
    recall,
    report,
    rooms,
    runtime,
    search,
    status,
)
from firsthand_gateway.operations.entry import Operation

OPERATIONS: dict[str, Operation[Any, Any]] = {
    operation.name: operation
    for area in (
        status,
        search,
        code,
        impact,
        history,
        runtime,
        graph,
        report,
        rooms,
        recall,
        memory,
    )
    for operation in area.OPERATIONS
}
