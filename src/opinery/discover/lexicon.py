"""A lexicon from star ratings, as in Glavaš et al. (2013): clues, and the aspects that occur with them."""

import math
from collections import Counter
from collections.abc import Sequence

from opinery.domain.resources import LexiconRow
from opinery.records import Analysis
from opinery.text.terms import FUNCTION_WORDS, term

_GOOD, _BAD = 0.8, 0.4  # Shares of the top rating.
_LEAST_RATIO = 2.5
_LEAST_Z = 2.0
_LEAST_REVIEWS = 3


def find_lexicon(reviews: Sequence[Analysis], ratings: Sequence[float | None], top: float) -> tuple[LexiconRow, ...]:
    """A clue's score is the log ratio of its shares of good and bad reviews; an aspect's, its share with a clue."""
    rated = [(review, rating / top) for review, rating in zip(reviews, ratings, strict=True) if rating is not None]
    sides = [review for review, share in rated if share >= _GOOD], [review for review, share in rated if share <= _BAD]
    if not all(sides):
        return ()
    good, bad = (Counter(word for review in side for word in set(term(review.text).split())) for side in sides)
    in_opinions: Counter[str] = Counter()
    pairs = []
    for opinion in (opinion for review in reviews for opinion in review.opinions if opinion.opinion):
        said = set(term(opinion.opinion.text if opinion.opinion else "").split())
        in_opinions.update(said)
        pairs += [(term(opinion.aspect.text), said)] if opinion.aspect else []
    aspects = Counter(aspect for aspect, _ in pairs)
    clues = {}
    for word in sorted(in_opinions.keys() - FUNCTION_WORDS):
        ratio = math.log((good[word] + 0.5) / (len(sides[0]) + 1) / ((bad[word] + 0.5) / (len(sides[1]) + 1)))
        error = math.sqrt(1 / (good[word] + 0.5) + 1 / (bad[word] + 0.5))
        telling = abs(ratio) >= max(math.log(_LEAST_RATIO), _LEAST_Z * error)
        if telling and word.isalpha() and in_opinions[word] > max(aspects[word], (good[word] + bad[word]) / 5):
            clues[word] = LexiconRow(
                word, "positive" if ratio > 0 else "negative", round(ratio, 2), good[word], bad[word]
            )
    with_clue = Counter(aspect for aspect, said in pairs if aspect and not said.isdisjoint(clues))
    good, bad = (
        Counter(key for review in side for key in {term(o.aspect.text) for o in review.opinions if o.aspect})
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
