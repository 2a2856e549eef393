"""Clusters opinion words by the property that they imply, as OPINE does, and orders each cluster by strength."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mean

from opinery.discover.strength import rank
from opinery.domain import wordnet
from opinery.domain.resources import ScaleRow
from opinery.records import Analysis, Opinion
from opinery.text.terms import FUNCTION_WORDS, words

_LEAST_USES = 2
_GENERAL = "quality"


def _bare_uses(reviews: Sequence[Analysis]) -> dict[str, list[Opinion]]:
    """The opinions that are one adjective or other single word, with no degree word to change its strength."""
    uses = defaultdict(list)
    for opinion in (opinion for review in reviews for opinion in review.opinions):
        said = words(opinion.opinion.text) if opinion.opinion and not opinion.negated else []
        if len(said) == 1 and said[0].isalpha() and said[0] not in FUNCTION_WORDS:
            uses[said[0]].append(opinion)
    least = _LEAST_USES if len(reviews) >= 100 else 1
    return {word: uses[word] for word in sorted(uses) if len(uses[word]) >= least}


def _majority(opinions: Sequence[Opinion]) -> str | None:
    about, count = Counter(opinion.property for opinion in opinions).most_common(1)[0]
    return about if 2 * count > len(opinions) and about not in ("overall", _GENERAL) else None


def _properties(uses: dict[str, list[Opinion]]) -> dict[str, str]:
    """A word's property is the one that it has in the reviews, else that of its WordNet synonyms and antonyms.

    Where the reviews show none, WordNet's attribute names the cluster.
    """
    senses = {word: next(iter(wordnet.adjective(word)), None) for word in uses}
    clusters: dict[int | str, list[Opinion]] = defaultdict(list)
    for word, sense in senses.items():
        clusters[sense.scale if sense else word] += uses[word]
    found = {}
    for word, sense in senses.items():
        general = sum(opinion.property in ("overall", _GENERAL) for opinion in uses[word]) > len(uses[word]) / 3
        inferred = sense and not general and (_majority(clusters[sense.scale]) or sense.attribute)
        found[word] = _majority(uses[word]) or inferred or _GENERAL
    return found


def find_scales(reviews: Sequence[Analysis]) -> tuple[ScaleRow, ...]:
    """The opinion words by property and polarity, weakest first."""
    uses = _bare_uses(reviews)
    initial = {word: mean(opinion.strength or 0.5 for opinion in opinions) for word, opinions in uses.items()}
    strengths = rank(initial, [review.text for review in reviews])
    rows = [
        ScaleRow(
            about, Counter(o.polarity for o in uses[word]).most_common(1)[0][0], word, strengths[word], len(uses[word])
        )
        for word, about in _properties(uses).items()
    ]
    return tuple(sorted(rows, key=lambda row: (row.property, row.polarity, row.strength, row.term)))
