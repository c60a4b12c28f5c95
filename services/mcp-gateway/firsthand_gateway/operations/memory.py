"""Writing, tracing and correcting memories."""

from typing import Any

from firsthand_gateway.operation import Operation

OPERATIONS: tuple[Operation[Any, Any], ...] = ()
