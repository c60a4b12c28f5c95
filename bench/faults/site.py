"""A running installation with a repository, memories and a room, and what it has acknowledged."""

import json
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import psutil

from firsthand.paging import MAX_LIMIT
from firsthand.process import launch
from tests.harness import commit, installed

ROOM = "faults"
SYMBOL = "click.utils.echo"
DECISION = "Terminal output goes through echo, because it repairs encodings on Windows."
QUESTION = "Why does terminal output go through echo?"


class Site:
    def __init__(self, installation, repo):
        self.installation = installation
        self.home = installation.home
        self.repo = repo
        self.client = installation.client(repo)
        self.remembered = set()
        self.posted = set()

    def service(self, name):
        found = launch.running(self.home, name)
        return found and psutil.Process(found.pid)

    def processes(self, name):
        """The service and its workers."""
        with suppress(psutil.NoSuchProcess):
            if service := self.service(name):
                return [service, *service.children(recursive=True)]
        return []

    def lost(self):
        """The acknowledged memories and room messages that are not stored."""
        records = (json.loads(line) for part in self.client.export() for line in part.lines)
        stored = {record["text"] for record in records if record["record"] == "statement"}
        cursor = 0
        while (page := self.client.room_message(ROOM, cursor=cursor, limit=MAX_LIMIT)).messages:
            stored.update(message.text for message in page.messages)
            cursor = page.cursor
        return (self.remembered | self.posted) - stored


def resident_megabytes(processes):
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total >> 20


@contextmanager
def opened(folder, home, *, models):
    """The repository is a copy of the installed click: real code that indexes in a second."""
    repo = folder / "repo"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(click.__file__).parent, repo / "click", ignore=ignored)
    commit(repo, {})
    with installed(home) as installation:
        installation.configure("" if models else '[gate]\nembedder = ""\n')
        installation.text("up")
        site = Site(installation, repo)
        with site.client as client:
            list(client.index())
            client.graph_query(cypher="RETURN 1")
            client.remember(DECISION, kind="decision", subject="click", about=[SYMBOL])
            site.remembered.add(DECISION)
            client.recall(QUESTION)
            client.room("open", room=ROOM)
            yield site
