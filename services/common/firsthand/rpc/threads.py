"""The threads that answer a service's calls: as many as are in use, and no more.

ThreadPoolExecutor never ends a thread, and under steady load loses count of the idle ones and
starts others, up to its limit. Each keeps its stack and its share of the heap.
"""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Job = Callable[[], None]

IDLE_SECONDS = 10.0


class Threads(Executor):
    def __init__(self, limit: int, idle_seconds: float = IDLE_SECONDS) -> None:
        self._spare = limit
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._backlog: deque[Job] = deque()
        # The last to finish is the next to be used, so that the others reach their idle time.
        self._idle: list[SimpleQueue[Job]] = []

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        job = partial(_settle, future, partial(fn, *args, **kwargs))
        with self._lock:
            if not self._idle and self._spare:
                inbox: SimpleQueue[Job] = SimpleQueue()
                threading.Thread(target=self._work, args=(inbox,), name="rpc", daemon=True).start()
                self._idle.append(inbox)
                self._spare -= 1
            if self._idle:
                self._idle.pop().put(job)
            else:
                self._backlog.append(job)
        return future

    def _work(self, inbox: SimpleQueue[Job]) -> None:
        while True:
            try:
                inbox.get(timeout=self._idle_seconds)()
            except Empty:
                with self._lock:
                    if inbox in self._idle:
                        self._idle.remove(inbox)
                        self._spare += 1
                        return
            else:
                with self._lock:
                    if self._backlog:
                        inbox.put(self._backlog.popleft())
                    else:
                        self._idle.append(inbox)


def _settle(future: Future[Result], function: Callable[[], Result]) -> None:
    try:
        future.set_result(function())
    except BaseException as error:
        future.set_exception(error)
