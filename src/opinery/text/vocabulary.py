"""The shipped table of English words: how common each is, and its vector."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TABLE = Path(__file__).with_name("tables") / "english.npz"
UNKNOWN_ZIPF = 1.5


@cache
def _column(name: str) -> NDArray[np.generic]:
    with np.load(TABLE) as table:
        return table[name]  # type: ignore[no-any-return]


@cache
def rows() -> dict[str, int]:
    """Each word's row, commonest first. Plurals and rare inflections are left to their lemmas."""
    return {word: row for row, word in enumerate(_column("words").tobytes().decode().split())}


def zipf(word: str) -> float:
    """The base-10 logarithm of the word's count in a billion words of general English."""
    row = rows().get(word)
    return UNKNOWN_ZIPF if row is None else float(_column("zipfs")[row])


def vector(word: str) -> NDArray[np.float32]:
    """A unit vector; all zeros for an unknown word."""
    row = rows().get(word)
    values: NDArray[np.float32] = _column("vectors")[row or 0].astype(np.float32)
    values *= 0 if row is None else 1 / np.linalg.norm(values)
    return values
