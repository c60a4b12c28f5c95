"""Questions about schemas and HTTP traffic."""

from typing import Any

from firsthand_gateway.operation import Operation

OPERATIONS: tuple[Operation[Any, Any], ...] = ()
