"""The one place where errors become gRPC statuses, and come back from them."""

from typing import Any, NoReturn

import grpc

from firsthand.errors import BY_CODE, FirsthandError

ERROR_DOMAIN = "firsthand"
# gRPC drops a call whose trailers pass 8 KB, and the message travels in them twice.
LONGEST_MESSAGE_BYTES = 1500


def abort(context: grpc.ServicerContext, error: FirsthandError) -> NoReturn:
    from google.rpc import error_details_pb2, status_pb2
    from grpc_status import rpc_status

    message = str(error).encode(errors="replace")
    if len(message) > LONGEST_MESSAGE_BYTES:
        message = message[:LONGEST_MESSAGE_BYTES] + "…".encode()
    status = status_pb2.Status(
        code=grpc.StatusCode[error.code].value[0], message=message.decode(errors="ignore")
    )
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain=ERROR_DOMAIN))
    context.abort_with_status(rpc_status.to_status(status))


def sent_by_service(failure: Any) -> FirsthandError | None:
    """The error that a service raised, or None when the transport itself failed."""
    from google.rpc import error_details_pb2
    from grpc_status import rpc_status

    status = rpc_status.from_call(failure)
    info = error_details_pb2.ErrorInfo()
    if status is None or not any(detail.Unpack(info) for detail in status.details):
        return None
    return BY_CODE.get(failure.code().name, FirsthandError)(status.message, reason=info.reason)
