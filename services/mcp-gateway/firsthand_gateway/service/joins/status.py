"""Asks each service for its state, all at once, and starts none of them."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from firsthand import __version__, config, repository
from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand.messages.code import CodeService, ListReposRequest, RepoStatus
from firsthand.messages.common import Caller
from firsthand.messages.gateway import StatusRequest, StatusResponse
from firsthand.messages.lifecycle import (
    DescribeRequest,
    LifecycleService,
    ServiceState,
    ServiceStatus,
)
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand_gateway.service import outbox
from firsthand_gateway.service.backends import NAMES, Backends


def status(backends: Backends, request: StatusRequest) -> StatusResponse:
    home, caller = backends.home, backends.caller(request.repo)
    names = (*NAMES, homes.PORT) if config.team(home).listen else NAMES
    with ThreadPoolExecutor() as pool:
        described = {name: pool.submit(describe, home, name, caller) for name in names}
        repos = _repos(home)
    services = {name: future.result() for name, future in described.items()}
    queues = {"outbox": outbox.waiting(home), "outbox_refused": outbox.refused(home)}
    services[homes.GATEWAY] = ServiceStatus(
        state=ServiceState.READY,
        pid=os.getpid(),
        version=__version__,
        facts={name: len(files) for name, files in queues.items() if files},
    )
    current = str(repository.project(home, request.repo))
    return StatusResponse(
        services=services, repos=tuple(sorted(repos, key=lambda repo: repo.path != current))
    )


def describe(home: Path, service: str, caller: Caller | None = None) -> ServiceStatus:
    process = launch.running(home, service)
    if process is None and not launch.is_remote(home, service):
        return ServiceStatus(state=ServiceState.STOPPED, detail="It starts when it is needed.")
    try:
        with closing(Peer(home, service, start=False)) as peer:
            return peer.call(LifecycleService.describe, DescribeRequest(caller=caller))
    except FirsthandError as error:
        pid = process.pid if process else None
        if process and error.reason == "SERVICE_DOWN":
            return ServiceStatus(state=ServiceState.LOADING, pid=pid, detail="It is starting.")
        return ServiceStatus(state=ServiceState.UNREACHABLE, pid=pid, detail=str(error))


def _repos(home: Path) -> tuple[RepoStatus, ...]:
    # The indexer's own line says why, when it cannot answer.
    with suppress(FirsthandError), closing(Peer(home, homes.INDEXER, start=False)) as indexer:
        timeout = LifecycleService.describe.deadline
        return indexer.call(CodeService.list_repos, ListReposRequest(), timeout).repos
    return ()
