"""A call that leaves its process, as the caller's source states it."""

from typing import NamedTuple


class Request(NamedTuple):
    method: str  # `RPC`, `JOB` or HTTP's. Empty when it is computed.
    address: str  # A URL, `Service/method` or a job's name, with a NUL for each computed part.
    client: str  # What makes the call, for the evidence.
    has_base: bool = False  # Whether the client may put a base URL before it.
    target: str = ""  # The id of the symbol that it names, as when a task is enqueued.
    source: str = ""  # The id of the symbol that holds the call.
    path: str = ""
    line: int = 0
