"""A lexicon from star ratings, as in Glavaš et al. (2013): clues, and the aspects that occur with them."""

import math
from collections import Counter
from collections.abc import Sequence

from opinery.domain.resources import LexiconRow
from opinery.records import Analysis, Span
from opinery.text.glosses import is_function_word
from opinery.text.terms import term

_GOOD, _BAD = 0.8, 0.4  # Shares of the top rating.
_LEAST_RATIO = 2.5
_LEAST_Z = 2.0
_LEAST_REVIEWS = 3


def _term(text: Span | Analysis, review: Analysis) -> str:
    return term(text.text, review.language or "en")


def find_lexicon(reviews: Sequence[Analysis], ratings: Sequence[float | None], top: float) -> tuple[LexiconRow, ...]:
    """A clue's score is the log ratio of its shares of good and bad reviews; an aspect's, its share with a clue."""
    rated = [(review, rating / top) for review, rating in zip(reviews, ratings, strict=True) if rating is not None]
    sides = [review for review, share in rated if share >= _GOOD], [review for review, share in rated if share <= _BAD]
    if not all(sides):
        return ()
    good, bad = (Counter(word for review in side for word in set(_term(review, review).split())) for side in sides)
    in_opinions: Counter[str] = Counter()
    pairs = []
    for review in reviews:
        for opinion in review.opinions:
            if opinion.opinion:
                lemmas = _term(opinion.opinion, review).split()
                said = {word for word in lemmas if not is_function_word(word, review.language or "en")}
                in_opinions.update(said)
                pairs += [(_term(opinion.aspect, review), said)] if opinion.aspect else []
    aspects = Counter(aspect for aspect, _ in pairs)
    clues = {}
    for word in sorted(in_opinions):
        ratio = math.log((good[word] + 0.5) / (len(sides[0]) + 1) / ((bad[word] + 0.5) / (len(sides[1]) + 1)))
        error = math.sqrt(1 / (good[word] + 0.5) + 1 / (bad[word] + 0.5))
        telling = abs(ratio) >= max(math.log(_LEAST_RATIO), _LEAST_Z * error)
        if telling and word.isalpha() and in_opinions[word] > max(aspects[word], (good[word] + bad[word]) / 5):
            clues[word] = LexiconRow(
                word, "positive" if ratio > 0 else "negative", round(ratio, 2), good[word], bad[word]
            )
    with_clue = Counter(aspect for aspect, said in pairs if aspect and not said.isdisjoint(clues))
    good, bad = (
        Counter(key for review in side for key in {_term(o.aspect, review) for o in review.opinions if o.aspect})
        for side in sides
    )
    return (
        *sorted(clues.values(), key=lambda row: (row.kind, -abs(row.score))),
        *(
            LexiconRow(aspect, "aspect", round(count / aspects[aspect], 2), good[aspect], bad[aspect])
            for aspect, count in with_clue.most_common()
            if count >= _LEAST_REVIEWS
        ),
    )
