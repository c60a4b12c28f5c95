"""The state of the services and the repositories."""

from collections.abc import Iterator
from typing import Any

from firsthand.messages.code import RepoStatus
from firsthand.messages.common import State
from firsthand.messages.gateway import GatewayService, StatusRequest, StatusResponse
from firsthand.messages.lifecycle import ServiceStatus
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import counted, progress_line

SKIPPED_SHOWN = 12


def service_line(name: str, service: ServiceStatus) -> str:
    parts = [f"{name}: {service.state}"]
    if service.pid:
        parts.append(f"pid {service.pid}")
    parts += [f"{key.replace('_', ' ')} {value}" for key, value in service.facts.items()]
    if service.progress:
        parts.append(progress_line(service.progress))
    return ", ".join(parts) + (f". {service.detail}" if service.detail else "")


def repo_lines(repo: RepoStatus) -> Iterator[str]:
    parts = [f"{repo.path}: {repo.state}", counted(repo.files, "file")]
    parts.append(counted(repo.symbols, "symbol"))
    if repo.progress:
        parts.append(progress_line(repo.progress))
    yield ", ".join(parts) + (f". {repo.cause}" if repo.cause else "")
    if repo.languages:
        languages = sorted(repo.languages.items(), key=lambda each: -each[1])
        yield "  languages: " + ", ".join(f"{name} {count:,}" for name, count in languages)
    domains = sorted(repo.domains.items())
    if domains:
        yield "  domains: " + ", ".join(f"{name} {each.state}" for name, each in domains)
    for name, domain in domains:
        if domain.state != State.EMPTY and domain.cause not in repo.cause:
            yield f"  {name}: {domain.cause}"
    yield from (f"  {note}" for note in repo.notes)
    for each in repo.skipped[:SKIPPED_SHOWN]:
        yield f"  {'read in part' if each.partly else 'skipped'}: {each.path} ({each.reason})"
    if repo.skipped_total > SKIPPED_SHOWN:
        rest = repo.skipped_total - SKIPPED_SHOWN
        yield f"  and {rest:,} more, which `firsthand status --json` lists"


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
