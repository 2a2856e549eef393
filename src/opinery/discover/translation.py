"""Lets discovery, which reasons in English, work on other languages and on a mix of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from opinery.discover.candidates import THEME_OF
from opinery.discover.interactive import Ask
from opinery.discover.tree import MOST_WORDS
from opinery.domain.taxonomy import Feature
from opinery.records import Analysis, Opinion, Span
from opinery.text.glosses import GLOSSED, Gloss, english, glosses, in_language
from opinery.text.terms import term

_HEAD_START = 3
_ANY = ""  # The language of a word with no English, such as a brand.


def _with_articles(text: str, language: str) -> str:
    """Discovery tells parts from products and names by "the", which these languages leave unsaid."""
    said = [""]
    for gloss in glosses(text, language):
        if gloss.kind == "nouns" and said[-1] != "this":
            said.append("the")
        said.append(gloss.english)
    return " ".join(said)


def _as_a_name(found: Sequence[Gloss], language: str) -> str:
    """Croatian "kvalitetu zvuka" is "kvaliteta zvuka" on its own."""
    first, *others = found
    head = first.lemma if first.kind == "nouns" or (first.kind and not others) else first.written
    return (" " if language == "hr" else "").join([head, *(gloss.written for gloss in others)])


class Translation:
    """`reviews` are in English, with their spans' offsets as they were. The rest leads back to the main language."""

    def __init__(self, reviews: Sequence[Analysis]) -> None:
        languages = Counter(review.language or "en" for review in reviews)
        self.language = max(sorted(languages), key=languages.__getitem__, default="en")
        self._nouns: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._sayings: dict[str, str] = {}
        self.reviews = [self._review(review) for review in reviews]

    def _review(self, review: Analysis) -> Analysis:
        language = review.language or "en"
        if language not in GLOSSED:
            return review
        opinions = tuple(self._opinion(opinion, language) for opinion in review.opinions)
        return replace(review, text=_with_articles(review.text, language), opinions=opinions)

    def _opinion(self, opinion: Opinion, language: str) -> Opinion:
        def noun(span: Span) -> Span:
            text = english(span.text, language, noun=True)
            return replace(span, text=text.title() if span.text.istitle() else text)

        if opinion.aspect:
            self._note(opinion.aspect.text, language)
        if said := opinion.opinion:
            self._sayings.setdefault(english(said.text, language), said.text.lower())
        # With no article to go by, the model often leaves unmarked the product that an overall verdict names.
        product = opinion.subject_span or (opinion.aspect if opinion.property == "overall" else None)
        return replace(
            opinion,
            aspect=opinion.aspect and noun(opinion.aspect),
            aspect_of=tuple(map(noun, opinion.aspect_of)),
            subject_span=product and noun(product),
            opinion=said and replace(said, text=english(said.text, language)),
        )

    def _note(self, aspect: str, language: str) -> None:
        found = list(glosses(aspect, language, noun=True))
        telling = [gloss for gloss in found if gloss.kind != "other"]
        for gloss in telling:
            self._nouns[language if gloss.kind else _ANY, term(gloss.english)][_as_a_name([gloss], language)] += 1
        if len(telling) > 1:
            self._nouns[language, term(english(aspect, language, noun=True))][_as_a_name(found, language)] += 1

    def _used(self, noun: str) -> Counter[str]:
        return self._nouns.get((self.language, term(noun))) or self._nouns.get((_ANY, term(noun)), Counter())

    def _usual(self, noun: str) -> str | None:
        return in_language(noun, self.language) if self.language in GLOSSED else None

    def _spellings(self, noun: str) -> list[str]:
        """What the reviews call it in the main language, commonest first. Empty for a mere string of glosses."""
        if used := self._used(noun):
            return sorted(used, key=lambda spelling: (-used[spelling], spelling))
        if usual := self._usual(noun):
            return [usual]
        garbled = self.language in GLOSSED or any((_ANY, word) in self._nouns for word in term(noun).split())
        return [] if " " in noun and garbled else [noun]

    def _name(self, noun: str) -> str:
        """The glossary's word is the plainest, so it gives way only to one that the reviews clearly prefer."""
        used, usual = self._used(noun), self._usual(noun)
        known = usual in used or term(noun) in THEME_OF
        if usual and known and max(used.values(), default=0) < used[usual] + used.total() / 2 + _HEAD_START:
            return usual
        return next(iter(self._spellings(noun)), None) or " ".join(map(self._name, noun.split()))

    def feature(self, feature: Feature) -> Feature:
        """The feature and those below it, named in the main language."""
        if not self._nouns and self.language not in GLOSSED:
            return feature
        spellings = [self._spellings(noun) for noun in (feature.name, *feature.words)]
        # Each word's first spelling comes before the others of any, as placing needs only one of each.
        ordered = [self._name(feature.name), *(one for found in spellings for one in found[:1]), *chain(*spellings)]
        name, *listed = dict.fromkeys(ordered)
        return Feature(name, tuple(listed[:MOST_WORDS]), features=tuple(map(self.feature, feature.features)))

    def asking(self, ask: Ask) -> Ask:
        """`ask`, with its questions in the words of the reviews."""
        return lambda noun, said: ask(self._name(noun), [self._sayings.get(one, one) for one in said])
