"""Guesses at terms that no label holds: by a random walk over conjunctions (Cruz et al. 2011), and from WordNet."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import sparse

from opinery.domain import wordnet
from opinery.learn.patterns.labels import spelling
from opinery.syntax.conjunctions import joined_adjectives
from opinery.syntax.parsing import Parsed

_DAMPING = 0.85
_STEPS = 30
_CLEAR = 0.1


class Guess(NamedTuple):
    """`like` is a known term whose features this one may share."""

    orientation: float
    origin: str
    like: str | None = None


class Conjunctions:
    """The graph of joined adjectives, with an edge for agreement or for opposition between two terms."""

    def __init__(self, reviews: Iterable[Parsed], language: str) -> None:
        edges: Counter[tuple[str, str]] = Counter()
        for first, second, sign in joined_adjectives(reviews):
            pair = spelling([first], language), spelling([second], language)
            if pair[0] != pair[1]:
                edges[pair] += sign
                edges[pair[::-1]] += sign
        self.terms = sorted({term for term, _ in edges})
        places = {term: place for place, term in enumerate(self.terms)}
        ends = [places[first] for first, _ in edges], [places[second] for _, second in edges]
        weights = sparse.csr_array((np.array([*edges.values()], float), ends), shape=(len(places), len(places)))
        shares = weights / np.maximum(abs(weights).sum(axis=0), 1)
        self._agree, self._oppose = shares.maximum(0).tocsr(), (-shares).maximum(0).tocsr()

    def guesses(self, known: Mapping[str, float]) -> dict[str, Guess]:
        """PolarityRank: a positive and a negative PageRank from the known terms, which change places at a contrast."""
        signs = np.array([known.get(term, 0) for term in self.terms], float)
        seeds = np.stack([signs.clip(0), (-signs).clip(0)], axis=1)
        ranks = seeds = seeds / np.maximum(seeds.sum(axis=0), 1)
        for _ in range(_STEPS):
            ranks = (1 - _DAMPING) * seeds + _DAMPING * (self._agree @ ranks + self._oppose @ ranks[:, ::-1])
        leanings = (ranks[:, 0] - ranks[:, 1]) / np.maximum(ranks.sum(axis=1), 1e-12)
        found = zip(self.terms, leanings.tolist(), strict=True)
        return {term: Guess(leaning, "conjunctions") for term, leaning in found if abs(leaning) >= _CLEAR}


def relatives(term: str) -> Iterator[tuple[str, int]]:
    """An English term's synonyms with 1 and antonyms with -1: as an adjective, or else as an adverb or a verb."""
    for pos in ("ADJ",) if wordnet.adjective(term) else ("ADV", "VERB"):
        yield from wordnet.relatives(term, pos)


def from_wordnet(known: Mapping[str, float]) -> dict[str, Guess]:
    """A relative takes the mean orientation of the known terms that lead to it, and is like the first of them."""
    votes: dict[str, dict[str, float]] = defaultdict(dict)
    for term, orientation in known.items():
        for word, sign in relatives(term):
            votes[word][term] = sign * orientation
    means = {word: fmean(given.values()) for word, given in votes.items()}
    return {
        word: Guess(mean, "wordnet", next(iter(votes[word]))) for word, mean in means.items() if abs(mean) >= _CLEAR
    }
