"""Embeds short phrases as weighted means of static word vectors."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from opinery.text import vocabulary
from opinery.text.terms import FUNCTION_WORDS, lemma, words

Vectors = NDArray[np.float32]
Embedder = Callable[[Sequence[str]], Vectors]


@lru_cache(50_000)
def _weighted(word: str) -> Vectors:
    """A rarer word says more, and a function word next to nothing."""
    form = word if word in vocabulary.rows() else lemma(word)
    weight = 0.02 if word in FUNCTION_WORDS else min(7.5 - vocabulary.zipf(form), 3.5)
    return vocabulary.vector(form) * np.float32(weight)


def embed(phrases: Sequence[str]) -> Vectors:
    """A unit row per phrase; all zeros where no word is known. Opposites lie close together."""
    vectors = np.zeros((len(phrases), len(_weighted("the"))), np.float32)
    for row, phrase in zip(vectors, phrases, strict=True):
        for word in words(phrase):
            row += _weighted(word)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-6))  # type: ignore[no-any-return]
