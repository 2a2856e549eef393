"""Three ways to a word's orientation that know nothing of the domain (Cruz et al. 2013, section 3.3.2)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from opinery.domain import wordnet
from opinery.records import Reason
from opinery.syntax.counts import Counts
from opinery.syntax.parsing import Parsed, Token
from opinery.syntax.pipeline import Draft, Phrase
from opinery.syntax.window.corpus import NEGATIVE_SEED, POSITIVE_SEED, seeds
from opinery.text.terms import lemma
from opinery.text.wordlists import WORDS, WordLists

Measure = Callable[[Token], float]  # From -1 to 1, and 0 for an unknown word.
_SMOOTHING = 1.0


def by_wordnet(token: Token) -> float:
    """By the steps in WordNet to positive and to negative seeds (Kamps et al. 2004)."""
    return wordnet.leaning(token.form.lower()) or wordnet.leaning(token.lemma)


def by_sentiwordnet(token: Token) -> float:
    """A word that it scores 0 takes the mean of its synonyms and, turned round, its antonyms."""
    form = token.form.lower()
    word, pos = (form, "ADJ") if wordnet.adjective(form) else (token.lemma, token.pos)
    related = [sign * wordnet.sentiment(other, pos) for other, sign in wordnet.relatives(word, pos)]
    return wordnet.sentiment(word, pos) or fmean(related or [0])


def by_pmi(counts: Counts, language: str) -> Measure:
    """By the PMI with positive seeds less that with negative ones (Turney 2002). A seed is what it is."""
    known = seeds(language)

    @lru_cache(50_000)
    def measure(form: str) -> float:
        word = lemma(form, language)
        if word in known:
            return 1 if known[word] == POSITIVE_SEED else -1
        positive, negative = (counts.pmi(word, seed, _SMOOTHING) for seed in (POSITIVE_SEED, NEGATIVE_SEED))
        return math.tanh((positive - negative) / 2)

    return lambda token: measure(token.form.lower())


@dataclass(frozen=True)
class Orient:
    """A stage that sets `orientation` to the mean of the opinion's words, or by a verb of liking."""

    measure: Measure
    name: str

    def _oriented(self, words: WordLists, draft: Draft, opinion: Phrase) -> Draft:
        liked = (opinion.head.lemma in words.liking) - (opinion.head.lemma in words.disliking)
        orientation = liked or fmean(map(self.measure, opinion.tokens))
        reason = Reason(
            "orient", "word list" if liked else self.name, f"'{opinion.term}': orientation {orientation:.2f}"
        )
        return draft.changed(reason, orientation=orientation)

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        words = WORDS[review.language]
        return [self._oriented(words, draft, draft.opinion) if draft.opinion else draft for draft in drafts]
