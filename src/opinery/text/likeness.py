"""Weighs Latin-script words as Croatian against the languages that resemble it, or that reviews often come in."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from opinery.text.croatian import fold, unstretched
from opinery.text.dictionaries import TABLES

TABLE = TABLES / "likeness.npz"
NEIGHBOURS = "sl", "cs", "sk", "pl"
LANGUAGES = "hr", "en", *NEIGHBOURS, "es", "pt", "it", "fr", "de", "ro", "tr", "id", "lt", "hu", "fil"
UNLISTED_ZIPF = 2.0
LONGEST = 14


def key(word: str) -> bytes:
    return unstretched(fold(word)).encode()[:LONGEST]


@cache
def _table() -> tuple[NDArray[np.bytes_], NDArray[np.uint8]]:
    """The keys in order, and for each how many tenths its Zipf frequency in each language is above the unlisted."""
    with np.load(TABLE) as table:
        return table["keys"], table["tenths"].T


def likeness(words: Sequence[str]) -> tuple[dict[str, float], list[str]]:
    """Each language's log10 likelihood, up to a constant, and those of the words that Croatian has."""
    keys, tenths = _table()
    wanted = np.array([*map(key, words)], keys.dtype)
    rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    found = tenths[rows] * (keys[rows] == wanted)[:, None]
    known = [word for word, croatian in zip(words, found[:, 0], strict=True) if croatian]
    # A word that most languages share, such as "pizza", is as common in Croatian as in the rest.
    found[:, 0] = np.maximum(found[:, 0], np.sort(found)[:, len(LANGUAGES) // 2])
    return dict(zip(LANGUAGES, (found.sum(axis=0) / 10).tolist(), strict=True)), known
