import numpy as np

from firsthand_gate.replica.vector_cache import STORED, Cache, digest
from firsthand_gate.replica.vectors import BLOCK_ROWS, Matrix, best

SECRET, OTHER = digest("a secret"), digest("something else")
VECTOR = np.linspace(0.25, 1, 64, dtype=STORED).astype(np.float32)


def test_vectors_outlive_the_process_and_are_kept_by_model(tmp_path):
    Cache(tmp_path / "cache").save("small", {SECRET: VECTOR})
    cache = Cache(tmp_path / "cache")
    assert np.array_equal(cache.vectors("small", [SECRET, OTHER])[SECRET], VECTOR)
    assert cache.vectors("large", [SECRET]) == {}
    cache.keep_models(["large"])
    assert cache.vectors("small", [SECRET]) == {}


def test_a_sweep_leaves_no_byte_of_what_is_gone(tmp_path):
    cache = Cache(tmp_path / "cache")
    cache.save("small", {SECRET: VECTOR, OTHER: -VECTOR})
    cache.keep_only({OTHER})
    left = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert OTHER in left
    assert SECRET not in left
    assert VECTOR.astype(STORED).tobytes() not in left


def test_a_damaged_file_is_replaced(tmp_path):
    (tmp_path / "cache").write_bytes(b"not a database" * 100)
    Cache(tmp_path / "cache").save("small", {SECRET: VECTOR})
    assert list(Cache(tmp_path / "cache").vectors("small", [SECRET])) == [SECRET]


def test_the_matrix_grows_across_blocks():
    matrix, size = Matrix(), 3 * BLOCK_ROWS
    matrix.put(BLOCK_ROWS + 1, np.array([1, 0], np.float32))
    matrix.put(3, np.array([0.6, 0.8], np.float32))
    scores = matrix.similarities(np.array([1, 0], np.float32), size)
    assert best(scores, np.ones(size, bool), 2) == [BLOCK_ROWS + 1, 3]
