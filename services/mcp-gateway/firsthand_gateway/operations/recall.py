"""Reading memory."""

from typing import Any

from firsthand_gateway.operation import Operation

OPERATIONS: tuple[Operation[Any, Any], ...] = ()
