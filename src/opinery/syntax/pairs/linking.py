"""The two relations of Kobayashi et al. (2007): aspect-evaluation, within and across sentences, and aspect-of."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from opinery.records import Reason
from opinery.syntax.filters import coordinated
from opinery.syntax.opine.clues import term_of
from opinery.syntax.opine.frames import Frame
from opinery.syntax.opine.nouns import apart_from
from opinery.syntax.pairs.cooccurrence import Statistics
from opinery.syntax.pairs.facts import Scene, across
from opinery.syntax.pairs.lexicon import Lexicon
from opinery.syntax.pairs.linear import Classifier, Facts
from opinery.syntax.parsing import Parsed
from opinery.syntax.pipeline import Draft, Phrase

LINK = "link"  # The name of the evidence that holds the chosen pair's probability.
LEAST_WITHIN, LEAST_ACROSS, LEAST_WHOLE = 0.3, 0.3, 0.3
_SENTENCES_BACK = 2
_FARTHEST = 15  # In words. It keeps the work linear where a review has no full stops.
_LONGEST_CHAIN = 3


class Candidate(NamedTuple):
    noun: Phrase
    facts: Facts


class Pairing:
    """Lists and describes the candidate pairs of one review's drafts, for learning and for linking alike."""

    def __init__(
        self, review: Parsed, drafts: Sequence[Draft], lexicon: Lexicon, statistics: Statistics, groups: Collection[str]
    ) -> None:
        self._review, self._lexicon, self._statistics, self._groups = review, lexicon, statistics, groups
        self._nouns = cache(lambda number: lexicon.aspects(review, number))
        self._known = cache(lexicon.aspect_facts)
        self._clues: dict[int, list[Phrase]] = {}
        for clue in (draft.opinion for draft in drafts if draft.opinion):
            self._clues.setdefault(clue.sentence, []).append(clue)
        self._scenes = cache(lambda number: Scene(review, number, self._nouns(number), self._clues[number]))

    def _described(self, noun: Phrase, word: str, facts: Facts, *, of_part: bool = False) -> Candidate:
        counted = self._statistics.facts(noun.head.lemma, word, of_part=of_part) if "statistics" in self._groups else ()
        return Candidate(noun, [*facts, *counted, *(self._known(noun) if "lexical" in self._groups else ())])

    def _near(self, phrase: Phrase) -> Iterator[Phrase]:
        for noun in self._nouns(phrase.sentence):
            if abs(noun.tokens[0].index - phrase.tokens[0].index) <= _FARTHEST and noun.head not in phrase.tokens:
                yield noun

    def within(self, clue: Phrase) -> list[Candidate]:
        scene, word = self._scenes(clue.sentence), term_of(clue, self._review.language)
        return [self._described(noun, word, scene.facts(noun, clue, self._groups)) for noun in self._near(clue)]

    def earlier(self, clue: Phrase) -> list[Candidate]:
        review, word = self._review, term_of(clue, self._review.language)
        numbers = range(max(clue.sentence - _SENTENCES_BACK, 0), clue.sentence)
        nouns = [noun for number in numbers for noun in self._nouns(number)][:-_FARTHEST:-1]
        return [self._described(noun, word, across(review, noun, clue, rank)) for rank, noun in enumerate(nouns)]

    def wholes(self, part: Phrase) -> list[Candidate]:
        nouns = list(self._near(part))
        scene = Scene(self._review, part.sentence, nouns, [part])
        found = ((noun, scene.facts(noun, part, self._groups)) for noun in nouns)
        return [self._described(noun, part.head.lemma, facts, of_part=True) for noun, facts in found]


def _ranked(classifier: Classifier, candidates: Sequence[Candidate], least: float) -> list[tuple[float, Candidate]]:
    scored = ((classifier(candidate.facts), candidate) for candidate in candidates)
    return sorted((each for each in scored if each[0] >= least), key=lambda each: -each[0])


@dataclass(frozen=True)
class Linker:
    """Its methods `aspects` and `chains` are stages."""

    lexicon: Lexicon
    statistics: Statistics
    groups: Collection[str]
    within: Classifier
    across: Classifier
    whole: Classifier

    def pairing(self, review: Parsed, drafts: Sequence[Draft]) -> Pairing:
        return Pairing(review, drafts, self.lexicon, self.statistics, self.groups)

    def _linked(self, review: Parsed, pairing: Pairing, draft: Draft, clue: Phrase) -> Iterator[Draft]:
        name, classifier = "within", self.within
        ranked = _ranked(classifier, pairing.within(clue), LEAST_WITHIN)
        if not ranked and self.across.weights:
            name, classifier = "across", self.across
            ranked = _ranked(classifier, pairing.earlier(clue), LEAST_ACROSS)[:1]
        if not ranked:
            yield draft.changed(Reason("link", "pairs/weights.csv", "no noun is likely enough as its aspect"))
        for place, (chance, (noun, facts)) in enumerate(ranked):
            if not place or coordinated(review, noun, ranked[0][1].noun):
                reason = Reason("link", f"pairs/weights.csv: {name}", f"{chance:.0%} by {classifier.because(facts)}")
                yield draft.changed(reason, aspect=apart_from(noun, clue), evidence=((LINK, chance),))

    def aspects(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        """Gives each clue its likeliest aspect and those coordinated with it, else one from the sentences before."""
        pairing = self.pairing(review, drafts)
        return [
            each for draft in drafts if draft.opinion for each in self._linked(review, pairing, draft, draft.opinion)
        ]

    def chains(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        """Follows each aspect to what it belongs to, up to the product. Without such labels, `Frame` has a rule."""
        pairing, frame = self.pairing(review, drafts), Frame(self.lexicon.clues)

        @cache
        def chain(aspect: Phrase) -> tuple[Phrase, ...]:
            found = [aspect]
            while len(found) <= _LONGEST_CHAIN and not frame.is_product(review, found[-1]):
                ranked = _ranked(self.whole, pairing.wholes(found[-1]), LEAST_WHOLE)
                if not ranked or any(ranked[0][1].noun.places & each.places for each in found):
                    break
                found.append(ranked[0][1].noun)
            return tuple(found[1:])

        return [
            draft.changed(aspect_of=chain(draft.aspect)) if draft.aspect and self.whole.weights else draft
            for draft in drafts
        ]
