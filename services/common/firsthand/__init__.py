"""Code intelligence and long-term memory for coding agents."""

from typing import TYPE_CHECKING

from firsthand.errors import FirsthandError
from firsthand.version import __version__

if TYPE_CHECKING:
    from firsthand.client import Client

__all__ = ["Client", "FirsthandError", "__version__"]


def __getattr__(name: str) -> object:
    # Hooks and parser workers import this package, and must not pay for gRPC.
    if name == "Client":
        from firsthand.client import Client

        return Client
    raise AttributeError(f"module 'firsthand' has no attribute {name!r}")
