"""OPINE's outputs (Popescu & Etzioni 2005): the features, their opinions by strength, and each sentence's polarity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean

from opinery.discover.assessing import assess
from opinery.discover.candidates import Candidates
from opinery.discover.translation import Translation
from opinery.records import Analysis, Opinion, Polarity
from opinery.scoring import sentence_of
from opinery.text.terms import term

_SIGNS = {"positive": 1, "negative": -1, "neutral": 0}
_CLEAR = 0.1
_LEAST_USES = 3


def _assessed(reviews: Sequence[Analysis]) -> Iterator[tuple[Analysis, Opinion]]:
    translation = Translation(reviews)
    candidates = Candidates(translation.reviews)
    passed = {id(opinion) for each in (*assess(candidates), *candidates.products) for opinion in each.opinions}
    for review, translated in zip(reviews, translation.reviews, strict=True):
        twins = zip(review.opinions, translated.opinions, strict=True)
        yield from ((review, opinion) for opinion, twin in twins if id(twin) in passed)


def explicit_features(reviews: Sequence[Analysis], *, assessed: bool = True) -> Counter[str]:
    """How often each term is judged, of those that pass the assessor and whose last word recurs."""
    seen = Counter(word for review in reviews for word in term(review.text, review.language or "en").split())
    found = _assessed(reviews) if assessed else ((review, each) for review in reviews for each in review.opinions)
    terms = (term(each.aspect.text, review.language or "en") for review, each in found if each.aspect)
    return Counter(name for name in terms if seen[name.rpartition(" ")[2]] >= _LEAST_USES)


def ranked_opinions(reviews: Iterable[Analysis]) -> dict[str, list[Opinion]]:
    """The opinions on each feature, strongest first. An unplaced one goes by its aspect, or else by its property."""
    found = defaultdict(list)
    for review in reviews:
        for opinion in review.opinions:
            aspect = opinion.aspect and term(opinion.aspect.text, review.language or "en")
            found[opinion.feature or aspect or opinion.property or "overall"].append(opinion)
    return {name: sorted(opinions, key=lambda each: -(each.strength or 0)) for name, opinions in found.items()}


def sentence_polarities(review: Analysis, before: Polarity = "neutral") -> dict[int, Polarity]:
    """The polarity of each sentence that holds an opinion, by its number: the sign of their mean signed strength.

    Where they cancel out, it is that of the opinion sentence before, and for the first one `before`.
    """
    strengths = defaultdict(list)
    for opinion in review.opinions:
        if (number := sentence_of(opinion, review)) is not None:
            strengths[number].append(_SIGNS[opinion.polarity] * (opinion.strength or 0.5))
    polarities: dict[int, Polarity] = {}
    for number in sorted(strengths):
        if abs(lean := mean(strengths[number])) > _CLEAR:
            before = "positive" if lean > 0 else "negative"
        polarities[number] = before
    return polarities
