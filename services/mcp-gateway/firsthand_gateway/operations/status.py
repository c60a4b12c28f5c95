"""The state of the services and the repositories."""

from collections.abc import Iterator
from typing import Any

from firsthand.messages.code import RepoStatus
from firsthand.messages.gateway import GatewayService, StatusRequest, StatusResponse
from firsthand.messages.lifecycle import ServiceStatus
from firsthand_gateway.operation import Operation, Profile
from firsthand_gateway.wording import progress_line


def service_line(name: str, service: ServiceStatus) -> str:
    parts = [f"{name}: {service.state}"]
    if service.pid:
        parts.append(f"pid {service.pid}")
    parts += [f"{key.replace('_', ' ')} {value}" for key, value in service.facts.items()]
    if service.progress:
        parts.append(progress_line(service.progress))
    return ", ".join(parts) + (f". {service.detail}" if service.detail else "")


def repo_lines(repo: RepoStatus) -> Iterator[str]:
    yield f"{repo.path}: {repo.state}, {repo.files:,} files, {repo.symbols:,} symbols"


def render(_request: StatusRequest, status: StatusResponse) -> str:
    lines = [service_line(name, service) for name, service in status.services.items()]
    lines += [line for repo in status.repos for line in repo_lines(repo)]
    return "\n".join(lines)


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        GatewayService.status,
        Profile.ALL,
        "The state of the services and of each indexed repository, with what was skipped and why.",
        render,
    ),
)
