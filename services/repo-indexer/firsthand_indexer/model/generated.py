"""The files that protoc and its plugins write."""

import re

_GENERATED = re.compile(
    r"(?:_pb2(?:_grpc)?\.pyi?|\.pb(?:\.gw)?\.(?:go|cc|h)|\.connect\.go|_pb\.(?:d\.ts|[jt]s|rb)"
    r"|Grpc(?:Kt)?\.(?:java|kt|cs)|\.tonic\.rs)$"
)


def is_generated(path: str) -> bool:
    return _GENERATED.search(path) is not None
