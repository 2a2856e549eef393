"""The statistical clues of Kobayashi et al. (2007): co-occurrence smoothed by a latent model, and aspect-hood."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from opinery.syntax.pairs.linear import above

_RATIOS = (-2, -1, 0, 1, 2)


class Latent:
    """Probabilistic latent semantic indexing: P(noun | word) is the sum over topics of P(noun | topic) P(topic | word).

    `of_nouns` holds P(noun | topic) / P(noun) and `of_words` P(topic | word), a row for each term.
    """

    def __init__(
        self, nouns: Sequence[str], words: Sequence[str], of_nouns: NDArray[np.float32], of_words: NDArray[np.float32]
    ) -> None:
        self.arrays = np.array(nouns, str), np.array(words, str), of_nouns, of_words
        self._nouns = dict(zip(map(str, nouns), of_nouns, strict=True))
        self._words = dict(zip(map(str, words), of_words, strict=True))

    def affinity(self, noun: str, word: str) -> float | None:
        """By how many bits the word makes the noun likelier. None if either is unknown."""
        if noun not in self._nouns or word not in self._words:
            return None
        return math.log2(float(self._nouns[noun] @ self._words[word]) + 1e-3)


@dataclass(frozen=True)
class Statistics:
    """`judged` relates aspects to evaluations, and `belonging` wholes to their parts.

    `aspecthood` is each noun's PMI with the product, in phrases such as "the lid of this kettle" and "it has a lid".
    """

    judged: Latent
    belonging: Latent
    aspecthood: Mapping[str, float] = field(default_factory=dict)

    def facts(self, noun: str, word: str, *, of_part: bool = False) -> Iterator[str]:
        affinity = (self.belonging if of_part else self.judged).affinity(noun, word)
        yield from ["affinity unknown"] if affinity is None else above("affinity", affinity, _RATIOS)
        yield from above("aspect-hood", self.aspecthood.get(noun, -math.inf), _RATIOS)
