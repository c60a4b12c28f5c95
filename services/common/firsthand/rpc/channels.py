"""gRPC's addresses and channels for Unix sockets, and for a team's port."""

from pathlib import Path

import grpc

from firsthand.rpc import context

OPTIONS = (
    ("grpc.max_receive_message_length", context.MAX_MESSAGE_BYTES),
    ("grpc.max_send_message_length", context.MAX_MESSAGE_BYTES),
    # A new channel must not inherit a dead one's reconnection back-off.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.default_authority", "localhost"),
    ("grpc.enable_http_proxy", 0),
)


def channel_to(address: Path) -> grpc.Channel:
    return grpc.insecure_channel(target(address), OPTIONS)


def secure_channel_to(address: str, trusted: str, name: str) -> grpc.Channel:
    """The server must show a certificate for `name` that `trusted`, in PEM, holds or signed."""
    options = {
        **dict(OPTIONS),
        "grpc.default_authority": name,
        "grpc.ssl_target_name_override": name,
        # Otherwise each connection also waits for a TXT record.
        "grpc.service_config_disable_resolution": 1,
    }
    credentials = grpc.ssl_channel_credentials(trusted.encode())
    return grpc.secure_channel(f"dns:///{address}", credentials, list(options.items()))


def target(address: Path) -> str:
    """gRPC reads an address as a URI, where `%`, `?` and `#` in a folder's name are syntax."""
    escaped = "".join(f"%{byte:02X}" if byte != ord("/") else "/" for byte in bytes(address))
    return f"unix:{escaped}"
