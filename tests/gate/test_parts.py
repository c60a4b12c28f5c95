"""The word index, batching and settings. None of it needs a model."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from firsthand_gate import settings
from firsthand_gate.models import calibration, download
from firsthand_gate.models.batching import Batcher
from firsthand_gate.replica.bm25 import Lexicon
from tests.harness import eventually


def test_the_best_by_bm25_does_not_depend_on_how_many_are_asked_for():
    lexicon, chance = Lexicon(), random.Random(0)
    for _ in range(400):
        lexicon.append(["pool", "size", *chance.choices("abcdefgh", k=chance.randint(10, 40))])
    lexicon.append(["pool", "pool", "size", "size"])
    weights, everything = {"pool": 1, "size": 0.5, "a": 0.1}, np.ones(401, bool)
    whole = lexicon.search(weights, everything, 401)
    assert whole[0][0] == 400
    assert lexicon.search(weights, everything, 20) == whole[:20]


def test_callers_that_wait_share_one_pass_and_its_failure():
    passes, release = [], threading.Event()

    def run(items):
        passes.append(sorted(items))
        release.wait()
        return [10 // item for item in items]

    batcher = Batcher(run)
    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(batcher, [1])]
        eventually(lambda: passes)
        calls += [pool.submit(batcher, items) for items in ([2, 5], [10])]
        eventually(lambda: len(batcher._waiting) == 2)
        release.set()
    assert [each.result() for each in calls] == [[10], [5, 2], [1]]
    assert passes == [[1], [2, 5, 10]]
    with pytest.raises(ZeroDivisionError):
        batcher([0])
    assert batcher([5]) == [2]


@pytest.mark.parametrize("is_multilingual", [False, True])
def test_each_built_in_choice_of_models_has_its_calibration(is_multilingual):
    names = settings.Settings(multilingual=is_multilingual).model_names
    pinned = tuple(map(download.pinned, names.in_order))
    assert calibration.nearest(pinned).models == pinned


def test_the_setting_for_a_second_embedder_still_chooses_one():
    assert settings.Settings(quick_embedder="mine").model_names.embedder == "mine"
    assert settings.Settings(quick_embedder="mine", embedder="").model_names.embedder == ""
