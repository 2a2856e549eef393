"""Finds opinions that were probably missed: words that other reviews label, standing without a label.

Cruz et al. (2013, section 3.2.3) warn of every such feature word and implicit opinion word. Most are no opinion, so
here a word must be labelled in most places where it stands.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from opinery import scoring
from opinery.domain.taxonomy import Taxonomy
from opinery.learn.checks.finding import Finding
from opinery.learn.checks.wording import Terms, Wording, terms_of
from opinery.records import Analysis, Opinion, Span, leaf
from opinery.text.terms import FUNCTION_WORDS

_WORDS_SHARE = 0.6  # Of the places where opinion words stand, this share must be labelled.
_ASPECT_SHARE = 0.75  # A feature word alone is weaker evidence.
_NAME_SHARE = 0.1  # A word that is an aspect more seldom than this is no feature word.
_NEAR = 3  # Tokens between a feature word and the opinion words that may be about it.
_SURE = 0.85


class _Hint(NamedTuple):
    span: Span
    feature: str | None
    message: str
    weight: float


def _roles(wording: Wording) -> set[tuple[str, Terms, Span, str | None]]:
    """Each labelled phrase with its role and its label's feature."""
    found = set()
    for label in wording.review.opinions:
        implicit = None if scoring.named_aspect(label) else label.opinion
        roles = {"aspect": label.aspect, "words": label.opinion, "implicit": implicit}
        found |= {(role, wording.terms(span), span, label.feature) for role, span in roles.items() if span}
    return found


def _tally(wording: Wording) -> Counter[tuple[str, Terms]]:
    places = {(role, terms, span) for role, terms, span, _ in _roles(wording)}
    return Counter([*(("seen", terms) for terms, _ in wording.phrases()), *(place[:2] for place in places)])


def _beside(wording: Wording, first: range, second: range) -> bool:
    """Whether the two are close, with no punctuation between them."""
    between = range(min(first.stop, second.stop), max(first.start, second.start))
    return 0 <= between.stop - between.start <= _NEAR and all(wording.tokens[at].term for at in between)


class Omissions:
    """How often each short phrase stands in the reviews, how often it is labelled, and on which features."""

    def __init__(self, taxonomy: Taxonomy | None) -> None:
        self._taxonomy = taxonomy
        self._feature_words: dict[str, dict[Terms, str]] = {}
        self._total: Counter[tuple[str, Terms]] = Counter()
        self._about: dict[tuple[str, Terms], Counter[str | None]] = defaultdict(Counter)

    def add(self, wording: Wording, times: int = 1) -> None:
        """Adding -1 times takes a review out."""
        self._total.update({key: times * count for key, count in _tally(wording).items()})
        for role, terms, _, feature in _roles(wording):
            self._about[role, terms][feature] += times

    def _features(self, language: str) -> dict[Terms, str]:
        if language not in self._feature_words:
            features = self._taxonomy.features.items() if self._taxonomy else ()
            named = ((word, path) for path, feature in features for word in (feature.name, *feature.words))
            self._feature_words[language] = {terms_of(word, language): path for word, path in named}
        return self._feature_words[language]

    def _by_words(self, wording: Wording, stored: Wording | None) -> Iterator[_Hint]:
        own = _tally(stored) if stored else Counter()
        features = self._features(wording.language)
        labelled = {at for _, _, span, _ in _roles(wording) for at in wording.positions(span)}
        free = [
            (terms, at)
            for terms, at in wording.phrases()
            if labelled.isdisjoint(at) and not FUNCTION_WORDS.issuperset(terms)
        ]

        def count(role: str, terms: Terms) -> int:
            return self._total[role, terms] - own[role, terms]

        def feature(role: str, terms: Terms) -> str | None:
            return self._about[role, terms].most_common(1)[0][0] if count(role, terms) else features.get(terms)

        named = [(t, at) for t, at in free if t in features or count("aspect", t) > _NAME_SHARE * count("seen", t)]
        for terms, at in free:
            as_words, as_aspect = count("words", terms), count("aspect", terms)
            if not as_words and not as_aspect:
                continue
            seen, span = max(count("seen", terms), as_words, as_aspect), wording.span(at)
            places = "its other place" if seen == 1 else f"{max(as_words, as_aspect)} of its {seen} other places"
            if as_words >= _WORDS_SHARE * seen:
                rest, weight = f"has no label, but has one in {places}.", as_words / (seen + 2)
                if near := [(name, place) for name, place in named if _beside(wording, place, at)]:
                    name, place = max(near, key=lambda found: len(found[0]))
                    message = f"{span.text!r} beside {wording.span(place).text!r} {rest}"
                    yield _Hint(span, feature("aspect", name), message, weight)
                elif count("implicit", terms):
                    yield _Hint(span, feature("implicit", terms), f"{span.text!r} {rest}", weight)
            elif as_aspect >= _ASPECT_SHARE * seen:
                message = f"{span.text!r} has no label, but is a labelled aspect in {places}."
                yield _Hint(span, feature("aspect", terms), message, as_aspect / (seen + 2) / 2)

    def _by_engine(self, unlabelled: list[Opinion]) -> Iterator[_Hint]:
        for opinion in unlabelled:
            if opinion.opinion and opinion.confidence >= _SURE and (opinion.feature or not self._taxonomy):
                verdict = opinion.polarity + (f" on {leaf(opinion.feature)!r}" if opinion.feature else "")
                message = f"{opinion.opinion.text!r} has no label, but the engine is sure that it is {verdict}."
                yield _Hint(opinion.opinion, opinion.feature, message, opinion.confidence / 4)

    def findings(self, wording: Wording, stored: Wording | None, predicted: Analysis | None) -> Iterator[Finding]:
        """One finding a sentence at most. `stored` is the version of this review that has been added, if any."""
        review = wording.review
        # A label without spans may be about anything in its sentence, or in any sentence if that is unknown.
        vague = {scoring.sentence_of(label, review) for label in review.opinions if not (label.aspect or label.opinion)}
        unlabelled = [
            opinion
            for opinion in (predicted.opinions if predicted else ())
            if opinion.subject == "this" and opinion.polarity != "neutral"
            if not scoring.nearest(review.opinions, opinion)
            if vague.isdisjoint({None, scoring.sentence_of(opinion, review)})
        ]
        read = [span for opinion in unlabelled for span in (opinion.aspect, opinion.opinion) if span]
        hints = [h._replace(weight=h.weight + any(map(h.span.overlaps, read))) for h in self._by_words(wording, stored)]
        covered = {(scoring.sentence_of(label, review), label.feature) for label in review.opinions if label.feature}
        told = set()
        for hint in sorted([*hints, *self._by_engine(unlabelled)], key=lambda hint: -hint.weight):
            sentence = wording.sentence(hint.span)
            if sentence not in told and covered.isdisjoint({(sentence, hint.feature), (None, hint.feature)}):
                told.add(sentence)
                yield wording.finding("missed opinion", hint.message, hint.span, hint.weight)
