"""A room's tasks, and the moves between their states."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from firsthand.errors import BadInput, NotFound, Refused, quoted
from firsthand.messages.rooms import RoomTaskRequest, Task, TaskAction, TaskState
from firsthand_indexer.rooms import limits
from firsthand_indexer.rooms.store import Transaction, moment

DEFAULT_LEASE_SECONDS = 900

HELD = (TaskState.CLAIMED, TaskState.IN_PROGRESS)
UNFINISHED = (TaskState.OPEN, *HELD, TaskState.REVIEW)


@dataclass(frozen=True)
class _Move:
    to: TaskState | None  # None keeps the state.
    anyone_from: tuple[TaskState, ...] = ()  # Besides, its holder may make any move but a claim.


_MOVES = {
    TaskAction.CLAIM: _Move(TaskState.CLAIMED, (TaskState.OPEN,)),
    TaskAction.START: _Move(TaskState.IN_PROGRESS),
    TaskAction.RENEW: _Move(None),
    TaskAction.REVIEW: _Move(TaskState.REVIEW),
    TaskAction.DONE: _Move(TaskState.DONE, (TaskState.REVIEW,)),
    TaskAction.ABANDON: _Move(TaskState.ABANDONED, (TaskState.OPEN, TaskState.REVIEW)),
    TaskAction.RELEASE: _Move(TaskState.OPEN, (TaskState.REVIEW, TaskState.ABANDONED)),
}
_NEEDS = """SELECT needed.id, needed.state FROM dependencies AS link
    JOIN tasks AS needed ON needed.room = link.room AND needed.id = link.needs"""
_NEXT_READY = f"""SELECT id FROM tasks WHERE room = ? AND state = 'open' AND NOT EXISTS (
    {_NEEDS} WHERE link.room = tasks.room AND link.task = tasks.id AND needed.state != 'done'
) ORDER BY id LIMIT 1"""


def end_lapsed_leases(transaction: Transaction) -> None:
    """Run before each look at a board, so that no timer is needed."""
    transaction.rows(
        """UPDATE tasks SET state = 'open', agent = NULL, lease_expires_at = NULL,
            note = 'The lease of ' || agent || ' lapsed. ' || note, updated_at = lease_expires_at
        WHERE lease_expires_at <= ?""",
        transaction.now,
    )


@dataclass(frozen=True)
class Board:
    transaction: Transaction
    room: str

    def task(self, number: int) -> Task:
        rows = self.transaction.rows
        for row in rows("SELECT * FROM tasks WHERE room = ? AND id = ?", self.room, number):
            needs = rows(f"{_NEEDS} WHERE link.room = ? AND task = ? ORDER BY 1", self.room, number)
            return Task(
                id=number,
                title=row["title"],
                description=row["description"],
                state=TaskState(row["state"]),
                agent=row["agent"],
                lease_expires_at=moment(row["lease_expires_at"]),
                depends_on=tuple(each["id"] for each in needs),
                blocked_by=tuple(each["id"] for each in needs if each["state"] != TaskState.DONE),
                claims=row["claims"],
                note=row["note"].rstrip(),
                updated_at=moment(row["updated_at"]),
            )
        step = "`room_task` with no task lists them."
        raise NotFound(f"The room has no task {number}.", step, reason="NO_SUCH_TASK")

    def numbers(self, states: Collection[TaskState] = ()) -> list[int]:
        statement = "SELECT id, state FROM tasks WHERE room = ? ORDER BY id"
        rows = self.transaction.rows(statement, self.room)
        return [number for number, state in rows if not states or state in states]

    def add(self, request: RoomTaskRequest) -> int:
        title = limits.checked("title", request.title, needed_for="add a task")
        needs = [self.task(each).id for each in _dependencies(request.depends_on)]
        number = self.transaction.number("SELECT max(id) FROM tasks WHERE room = ?", self.room) + 1
        self.transaction.rows(
            "INSERT INTO tasks (room, id, title, description, updated_at) VALUES (?, ?, ?, ?, ?)",
            *(self.room, number, title, limits.checked("note", request.note), self.transaction.now),
        )
        for each in needs:
            self.transaction.rows(
                "INSERT INTO dependencies VALUES (?, ?, ?)", self.room, number, each
            )
        return number

    def move(self, request: RoomTaskRequest) -> int:
        """The task's number; 0 when a claim of the next finds none ready."""
        action = request.action
        agent = limits.checked("agent", request.agent, needed_for="change a task: your own name")
        note = limits.checked("note", request.note)
        limits.within("lease_seconds", request.lease_seconds, limits.LONGEST_LEASE_SECONDS)
        if not request.task and action != TaskAction.CLAIM:
            raise BadInput(f"action={action} needs `task`.", "Give the task's number.")
        number = request.task or self.transaction.number(_NEXT_READY, self.room)
        if not number:
            return 0
        task = self.task(number)
        _require_allowed(task, action, agent)
        state, is_claim = _MOVES[action].to or task.state, action == TaskAction.CLAIM
        lease = request.lease_seconds or (
            DEFAULT_LEASE_SECONDS if is_claim else self._lease(number)
        )
        self.transaction.rows(
            """UPDATE tasks SET state = ?, agent = ?, lease_seconds = ?, lease_expires_at = ?,
                claims = claims + ?, note = ?, updated_at = ? WHERE room = ? AND id = ?""",
            state,
            None if state == TaskState.OPEN else task.agent or agent,
            lease,
            self.transaction.now + lease if state in HELD else None,
            is_claim,
            note or task.note,
            *(self.transaction.now, self.room, number),
        )
        return number

    def why_none_is_ready(self) -> str:
        waiting, active = self.numbers([TaskState.OPEN]), self.numbers([*HELD, TaskState.REVIEW])
        if waiting and not active:
            return "The open tasks depend on abandoned ones. Release those, or abandon these."
        if active:
            return f"Waiting on dependencies: {len(waiting)}. Held or in review: {len(active)}."
        return "No unfinished task is left."

    def _lease(self, number: int) -> int:
        statement = "SELECT lease_seconds FROM tasks WHERE room = ? AND id = ?"
        return self.transaction.number(statement, self.room, number)


def _dependencies(given: Collection[str]) -> set[int]:
    """Takes `3`, `#3` and `3, 4`."""
    words = [word.removeprefix("#") for each in given for word in each.replace(",", " ").split()]
    if len(words) > limits.MOST_DEPENDENCIES:
        cause = f"`depends_on` lists more than {limits.MOST_DEPENDENCIES} tasks."
        raise BadInput(cause, "Depend on a task that depends on some of them.")
    for word in words:
        if not re.fullmatch(r"[0-9]{1,9}", word):
            raise BadInput(f"`depends_on` has {quoted(word)}.", "Give the numbers of tasks.")
    return set(map(int, words))


def _require_allowed(task: Task, action: TaskAction, agent: str) -> None:
    is_held = task.state in HELD
    if action == TaskAction.CLAIM and task.state == TaskState.OPEN and task.blocked_by:
        cause = f"Task {task.id} waits for {', '.join(map(str, task.blocked_by))} to be done."
        raise Refused(
            cause, "Claim without `task` to take one that is ready.", reason="TASK_BLOCKED"
        )
    if task.state in _MOVES[action].anyone_from:
        return
    if is_held and task.agent == agent and action != TaskAction.CLAIM:
        return
    if is_held and task.lease_expires_at:
        until = f"{task.lease_expires_at:%Y-%m-%d %H:%M:%S} UTC"
        cause = f"Task {task.id} is held by {quoted(task.agent)} until {until}."
        raise Refused(cause, "Claim another, or write to its holder.", reason="TASK_HELD")
    allowed = [each for each, move in _MOVES.items() if task.state in move.anyone_from]
    lapse = (
        " (a lease that lapses frees it)" if task.state == TaskState.OPEN and task.claims else ""
    )
    raise Refused(
        f"Task {task.id} is {task.state}{lapse}, so action={action} does not apply.",
        f"Use {' or '.join(allowed)}." if allowed else "Add a new task for more work.",
        reason="WRONG_TASK_STATE",
    )
