"""Lets concurrent callers share one pass of a model."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Whoever finds the model free runs it on all that is waiting. A lone caller never waits."""

    def __init__(self, run: Callable[[list[Item]], list[Result]]) -> None:
        self._run = run
        self._waiting: deque[tuple[Sequence[Item], Future[list[Result]]]] = deque()
        self._changed = threading.Condition()
        self._is_running = False

    def __call__(self, items: Sequence[Item]) -> list[Result]:
        if not items:
            return []
        mine: Future[list[Result]] = Future()
        with self._changed:
            self._waiting.append((items, mine))
            self._changed.wait_for(lambda: mine.done() or not self._is_running)
            if mine.done():
                return mine.result()
            calls, self._waiting, self._is_running = self._waiting, deque(), True
        try:
            results = iter(self._run([item for given, _ in calls for item in given]))
            for given, future in calls:
                future.set_result([next(results) for _ in given])
        except Exception as error:
            for _, future in calls:
                future.set_exception(error)
        finally:
            with self._changed:
                self._is_running = False
                self._changed.notify_all()
        return mine.result()
