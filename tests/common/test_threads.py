import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from firsthand.rpc.threads import Threads
from tests.harness import eventually


def test_calls_past_the_limit_wait_their_turn_and_idle_threads_end():
    threads, release = Threads(3, idle_seconds=0.05), threading.Event()

    def held(number):
        release.wait()
        return number, threading.current_thread()

    futures = [threads.submit(held, number) for number in range(20)]
    release.set()
    numbers, used = zip(*(future.result(60) for future in futures), strict=True)
    assert numbers == tuple(range(20))
    assert len(set(used)) == 3
    eventually(lambda: not any(thread.is_alive() for thread in used))
    with pytest.raises(ZeroDivisionError):
        threads.submit(divmod, 1, 0).result(60)


def test_no_call_is_lost_to_a_thread_that_is_just_ending():
    threads = Threads(4, idle_seconds=0.00001)
    with ThreadPoolExecutor(8) as callers:
        answers = callers.map(lambda number: threads.submit(str, number).result(60), range(2000))
        assert list(answers) == [str(number) for number in range(2000)]
