"""Agents that call the tools, check each answer, and note how long it took."""

import random
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from bench.faults.site import DECISION, QUESTION, ROOM, SYMBOL
from firsthand import FirsthandError
from firsthand.messages.code import CodeService
from firsthand.messages.gateway import GatewayService
from firsthand.messages.graph import GraphService
from firsthand.messages.memory import MemoryService
from firsthand.messages.recall import RecallService
from firsthand.rpc.connection import BEYOND_WAIT_SECONDS

WRONG = "WRONG_ANSWER"
# A call that times out returns just after its deadline, by as much as the scheduler adds.
DEADLINE_SLACK_SECONDS = 0.5


def defs(site, client):
    return bool(client.defs(SYMBOL).results)


def callers(site, client):
    return client.callers(SYMBOL).total > 1


def impact(site, client):
    return client.impact(SYMBOL).total > 1


def edit_and_find(site, client):
    name = f"step_{uuid.uuid4().hex}"
    file = site.repo / f"agent_{threading.get_ident()}.py"
    file.write_text(f"from click import echo\n\n\ndef {name}():\n    echo('done')\n")
    return bool(client.defs(name).results)


def cypher(site, client):
    answer = client.graph_query(cypher="MATCH (s:Symbol) RETURN count(*)")
    return answer.state == "building" or answer.rows[0][0] > 1


def post(site, client):
    text = f"Finished step {uuid.uuid4().hex}."
    client.room_message(ROOM, text=text, agent="builder")
    site.posted.add(text)
    return True


def remember(site, client):
    text = f"Build {uuid.uuid4().hex[:12]} needed a larger cache."
    stored = client.remember(text).id
    site.remembered.add(text)
    return bool(stored)


def episodes(site, client):
    return bool(client.episodes(query="echo encodings").episodes)


def recall(site, client):
    answer = client.recall(QUESTION)
    return any(memory and memory.text == DECISION for memory in (answer.memory, *answer.leads))


def context(site, client):
    return any(memory.text == DECISION for memory in client.context(QUESTION).memories)


def status(site, client):
    return bool(client.status().services)


@dataclass(frozen=True)
class Action:
    domain: str
    deadline: float
    is_right: Callable
    share: float
    """Of an agent's calls, in percent."""


ACTIONS = (
    Action("code", CodeService.defs.deadline, defs, 30),
    Action("code", CodeService.callers.deadline, callers, 20),
    Action("code", CodeService.impact.deadline, impact, 5),
    Action("code", CodeService.defs.deadline, edit_and_find, 0.3),
    Action("cypher", GraphService.graph_query.deadline, cypher, 0.2),
    Action("rooms", BEYOND_WAIT_SECONDS, post, 8),
    Action("remember", MemoryService.remember.deadline, remember, 7),
    Action("episodes", MemoryService.episodes.deadline, episodes, 5),
    Action("recall", RecallService.recall.deadline, recall, 20),
    Action("recall", RecallService.context.deadline, context, 3),
    Action("status", GatewayService.status.deadline, status, 1.5),
)
WRITES = (edit_and_find, post, remember)
DOMAINS = tuple(dict.fromkeys(action.domain for action in ACTIONS))


@dataclass(frozen=True)
class Call:
    domain: str
    seconds: float
    late: bool
    failure: str
    """The error's reason; empty for a right answer."""


def attempt(site, client, action):
    started = time.monotonic()
    try:
        failure = "" if action.is_right(site, client) else WRONG
    except FirsthandError as error:
        failure = error.reason
    seconds = time.monotonic() - started
    late = seconds > action.deadline + DEADLINE_SLACK_SECONDS
    return Call(action.domain, seconds, late, failure)


def each_once(site):
    return [attempt(site, site.client, action) for action in ACTIONS]


@contextmanager
def agents(site, repertoires, pause):
    """Runs an agent for each list of actions, and yields the growing list of their calls."""
    calls, stop = [], threading.Event()

    def work(seed, actions):
        chance, shares = random.Random(seed), [action.share for action in actions]
        with site.installation.client(site.repo) as client:
            while not stop.wait(chance.uniform(*pause)):
                calls.append(attempt(site, client, *chance.choices(actions, shares)))

    with ThreadPoolExecutor(len(repertoires)) as pool:
        working = [pool.submit(work, *each) for each in enumerate(repertoires)]
        try:
            yield calls
        finally:
            stop.set()
    for agent in working:
        agent.result()


def specialists(site):
    """Agents that keep to one domain each, so that a stuck domain leaves the others under load.

    Cypher starts a process for each call, so it is asked only before and after.
    """
    domains = [domain for domain in DOMAINS if domain != "cypher"]
    repertoires = [[each for each in ACTIONS if each.domain == domain] for domain in domains]
    return agents(site, repertoires, pause=(0.05, 0.35))
