"""Unit vectors by row, in blocks, so that a write never copies the ones before it."""

import numpy as np
from numpy.typing import NDArray

from firsthand_gate.models.protocols import Vector

Mask = NDArray[np.bool_]

BLOCK_ROWS = 2048


class Matrix:
    """A row that has no vector yet is all zeros, and so resembles nothing."""

    def __init__(self) -> None:
        self._blocks: list[Vector] = []

    def put(self, row: int, vector: Vector) -> None:
        block, offset = divmod(row, BLOCK_ROWS)
        while len(self._blocks) <= block:
            self._blocks.append(np.zeros((BLOCK_ROWS, len(vector)), np.float32))
        self._blocks[block][offset] = vector

    def get(self, row: int) -> Vector | None:
        block, offset = divmod(row, BLOCK_ROWS)
        vector: Vector | None = self._blocks[block][offset] if block < len(self._blocks) else None
        return vector if vector is not None and vector.any() else None

    def similarities(self, vector: Vector, size: int) -> Vector:
        found = np.zeros(size, np.float32)
        for start, block in zip(range(0, size, BLOCK_ROWS), self._blocks, strict=False):
            part = block[: size - start] @ vector
            found[start : start + len(part)] = part
        return found


def best(scores: NDArray[np.floating], allowed: Mask, count: int) -> list[int]:
    """The allowed rows with the highest scores, best first."""
    rows = np.flatnonzero(allowed)
    if len(rows) > count:
        rows = np.sort(rows[np.argpartition(-scores[rows], count)[:count]])
    return [int(row) for row in rows[np.argsort(-scores[rows], kind="stable")]]
