"""Clusters opinion words by the property that they imply, as OPINE does, and orders each cluster by strength."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mean

from opinery.discover.strength import rank
from opinery.domain import wordnet
from opinery.domain.resources import ScaleRow
from opinery.records import Analysis, Opinion
from opinery.text.glosses import GLOSSED, english, is_function_word
from opinery.text.terms import term, words

_LEAST_USES = 2
_GENERAL = "quality"
_OWN_SHARE = 0.5


def _said(text: str, language: str) -> list[str]:
    """English keeps "better" apart from "good". Elsewhere a word's forms are too many to count apart."""
    return term(text, language).split() if language in GLOSSED else words(text)


def _bare_uses(reviews: Sequence[Analysis], language: str) -> dict[str, list[Opinion]]:
    """The opinions that are one adjective or other single word, with no degree word to change its strength."""
    uses = defaultdict(list)
    for opinion in (opinion for review in reviews for opinion in review.opinions):
        said = _said(opinion.opinion.text, language) if opinion.opinion and not opinion.negated else []
        if len(said) == 1 and said[0].isalpha() and not is_function_word(said[0], language):
            uses[said[0]].append(opinion)
    least = _LEAST_USES if len(reviews) >= 100 else 1
    return {word: uses[word] for word in sorted(uses) if len(uses[word]) >= least}


def _majority(opinions: Sequence[Opinion]) -> str | None:
    about, count = Counter(opinion.property for opinion in opinions).most_common(1)[0]
    return about if 2 * count > len(opinions) and about not in ("overall", _GENERAL) else None


def _properties(uses: dict[str, list[Opinion]], language: str) -> dict[str, str]:
    """A word's property is the one that it has in the reviews, else that of its WordNet synonyms and antonyms.

    Where the reviews show none, WordNet's attribute names the cluster.
    """
    senses = {word: next(iter(wordnet.adjective(english(word, language))), None) for word in uses}
    clusters: dict[int | str, list[Opinion]] = defaultdict(list)
    for word, sense in senses.items():
        clusters[sense.scale if sense else word] += uses[word]
    found = {}
    for word, sense in senses.items():
        general = sum(opinion.property in ("overall", _GENERAL) for opinion in uses[word]) > len(uses[word]) / 3
        inferred = sense and not general and (_majority(clusters[sense.scale]) or sense.attribute)
        found[word] = _majority(uses[word]) or inferred or _GENERAL
    return found


def _strengths(uses: dict[str, list[Opinion]], texts: Sequence[str], language: str) -> dict[str, float]:
    """Words are ranked by their English. Those that share it differ as their uses do."""
    own = {word: mean(opinion.strength or 0.5 for opinion in opinions) for word, opinions in uses.items()}
    alike = defaultdict(list)
    for word in own:
        alike[english(word, language)].append(word)
    initial = {gloss: mean(map(own.__getitem__, members)) for gloss, members in alike.items()}
    ranked = rank(initial, [english(text, language) for text in texts])
    return {
        word: round(min(max(ranked[gloss] + _OWN_SHARE * (own[word] - initial[gloss]), 0), 1), 3)
        for gloss, members in alike.items()
        for word in members
    }


def _rows(reviews: Sequence[Analysis], language: str) -> list[ScaleRow]:
    uses = _bare_uses(reviews, language)
    strengths = _strengths(uses, [review.text for review in reviews], language)
    return [
        ScaleRow(
            about, Counter(o.polarity for o in uses[word]).most_common(1)[0][0], word, strengths[word], len(uses[word])
        )
        for word, about in _properties(uses, language).items()
    ]


def find_scales(reviews: Sequence[Analysis]) -> tuple[ScaleRow, ...]:
    """The opinion words by property and polarity, weakest first."""
    by_language = defaultdict(list)
    for review in reviews:
        by_language[review.language or "en"].append(review)
    rows = [row for language, alike in by_language.items() for row in _rows(alike, language)]
    return tuple(sorted(rows, key=lambda row: (row.property, row.polarity, row.strength, row.term)))
