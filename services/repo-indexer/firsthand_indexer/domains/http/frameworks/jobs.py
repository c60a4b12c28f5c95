"""The workers of Celery, Sidekiq, Active Job and BullMQ. Each is an endpoint `JOB /name`."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import handlers
from firsthand_indexer.domains.http.shapes.declarations import JOB, SCRIPTS, Framework, Route, Trace
from firsthand_indexer.domains.http.tracing.values import (
    Closure,
    Invocation,
    Type,
    chain,
    decorators_of,
    name_of,
    package_of,
    text,
)


def _tasks(trace: Trace) -> Iterator[Route]:
    for file in trace.files.values():
        for task in (each for each in file.assigned.values() if isinstance(each, Closure | Type)):
            for mark in (each for each in task.decorators if each.name in ("task", "shared_task")):
                # Invoke's and Locust's tasks have no owner, and are no jobs.
                is_job = mark.owner or mark.name == "shared_task" or "celery" in package_of(mark)
                if is_job and (found := handlers.resolve(task, trace.view)):
                    name = mark.option("name") if isinstance(mark, Invocation) else None
                    yield Route(
                        None,
                        JOB,
                        name if isinstance(name, str) else found.symbol.symbol,
                        task,
                        task,
                    )


def _performers(trace: Trace) -> Iterator[Route]:
    includes = [
        c for c in trace.named("include") if "Sidekiq" in map(name_of, chain(c.argument(0)))
    ]
    for job in trace.types:
        is_named = any(name_of(each).endswith(("Job", "Worker")) for each in (job, *job.bases))
        is_job = is_named or any(each.path == job.path for each in includes)
        for method in (each for each in job.methods if each.name == "perform" and is_job):
            yield Route(
                None,
                JOB,
                job.symbol.id.partition("::")[2] if job.symbol else job.name,
                method,
                method,
            )


def _workers(trace: Trace) -> Iterator[Route]:
    for call in trace.named("Worker"):
        if "bullmq" in package_of(call):
            yield Route(None, JOB, text(call.argument(0)), call.argument(1), call)
    for call in trace.named("Processor"):
        for method in call.decorated.methods if isinstance(call.decorated, Type) else ():
            if method.name == "process" or decorators_of(method, "Process"):
                yield Route(None, JOB, text(call.argument("name", 0)), method, method)


CELERY = Framework("Celery", (".py",), rb"@(?:[\w.]+\.|shared_)?task\b", marks=b"", read=_tasks)
SIDEKIQ = Framework("Ruby", (".rb",), rb"def perform\b", marks=b"", read=_performers)
BULLMQ = Framework("BullMQ", SCRIPTS, rb"new Worker\b|@Processor\(", read=_workers)
