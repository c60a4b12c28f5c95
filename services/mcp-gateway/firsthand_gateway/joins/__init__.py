"""RPCs that need more than one service. The graph and the memory meet only here."""

from functools import partial

from firsthand.messages.gateway import GatewayService
from firsthand.methods import Handler
from firsthand_gateway.backends import Backends
from firsthand_gateway.joins import status


def handlers(backends: Backends) -> list[Handler]:
    return [GatewayService.status.to(partial(status.status, backends))]
