"""OPINE's three labelling steps (Popescu & Etzioni 2005): a word, the word with a feature, and both in a sentence."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import mean
from typing import NamedTuple, TypeVar

import numpy as np

from opinery.domain import wordnet
from opinery.records import Reason
from opinery.syntax.opine.clues import Clues, kind_of, term_of
from opinery.syntax.opine.relaxation import Labels, Link, Step, neighbours, relax, sign
from opinery.syntax.opine.words import ROLES
from opinery.syntax.parsing import Parsed
from opinery.syntax.pipeline import Draft

Node = TypeVar("Node", bound=Hashable)
WORD_STEP, FEATURE_STEP, SENTENCE_STEP = Step(3, 6), Step(2, 2), Step(1.5, 1)
_FIRM_USES = 10  # A word that the general clues have seen this often moves half as far in the first step.
_RATING = 0.5
_RELATIVE = 1.0
_DOMINANT = 0.7  # The least chance that "too X" or "X enough" is an opinion.
_POLES = np.array([[1.0, 0, 0], [0, 1.0, 0]])


class Word(NamedTuple):
    term: str
    kind: str
    adjective: bool


class Reading(NamedTuple):
    """A review of the corpus with its drafts, in text order. `stars` runs from -1 to 1."""

    review: Parsed
    drafts: Sequence[Draft]
    stars: float | None = None


def _word(draft: Draft, language: str) -> Word:
    assert draft.opinion
    return Word(term_of(draft.opinion, language), kind_of(draft.opinion, language), draft.opinion.head.pos == "ADJ")


def _feature(draft: Draft) -> str:
    return draft.aspect.head.lemma if draft.aspect else ""


def _relatives(word: Word, language: str) -> Iterator[tuple[str, int]]:
    """Adjectives of the same side (1) or the other (-1): by WordNet, by a prefix, or as the stem of an adverb."""
    prefixes = sorted(ROLES[language].opposing_prefixes) if word.adjective else ()
    yield from ((word.term.removeprefix(prefix), -1) for prefix in prefixes if word.term.startswith(prefix))
    if language == "en" and word.adjective:
        yield from ((other, 1) for other in wordnet.synonyms(word.term))
        yield from ((other, -1) for other in wordnet.antonyms(word.term))
    elif word.kind == "adverb" and word.term.endswith("ly"):
        yield word.term[:-2], 1


def _row(positive: float, negative: float) -> list[float]:
    return [positive, negative, max(1 - positive - negative, 0.01)]


def _merged(mentions: Sequence[Node], links: Sequence[Link]) -> tuple[dict[Node, int], list[Link]]:
    """One node for all equal mentions, numbered from 2: 0 and 1 are the fixed poles that ratings link from."""
    nodes = {node: number for number, node in enumerate(dict.fromkeys(mentions), 2)}
    of = [*(nodes[mention] for mention in mentions), 0, 1]
    return nodes, [(of[a], of[b], weight) for a, b, weight in links if of[a] != of[b]]


@dataclass(frozen=True)
class Orient:
    """A stage that sets `orientation`, and as `confidence` the chance that the phrase is no neutral one.

    `words` and `pairs` hold what the first two steps made of the corpus. The third runs on each review.
    """

    clues: Clues
    words: Mapping[Word, Labels] = field(default_factory=dict)
    pairs: Mapping[tuple[Word, str], Labels] = field(default_factory=dict)
    in_sentence: bool = True

    @classmethod
    def learn(cls, clues: Clues, corpus: Sequence[Reading]) -> Orient:
        language = clues.language
        drafts = [draft for reading in corpus for draft in reading.drafts]
        mentions = [_word(draft, language) for draft in drafts]
        links = list(_corpus_links(corpus))
        words, joined = _merged(mentions, links)
        for word, node in list(words.items()):
            for term, side in _relatives(word, language):
                relative = Word(term, "adjective" if language == "en" else "", True)
                joined.append((words.setdefault(relative, len(words) + 2), node, side * _RELATIVE))
        guesses = [clues.guess(word.term, word.kind, adjective=word.adjective) for word in words]
        firmness = 1 + np.array([0, 0, *(guess.clue.uses for guess in guesses)]) / _FIRM_USES
        first = relax(np.vstack([_POLES, *(_row(*guess[:2]) for guess in guesses)]), joined, WORD_STEP, firmness)
        pairs, joined = _merged(list(zip(mentions, map(_feature, drafts), strict=True)), links)
        second = relax(first[[0, 1, *(words[word] for word, _ in pairs)]], joined, FEATURE_STEP)
        return cls(clues, dict(zip(words, first[2:], strict=True)), dict(zip(pairs, second[2:], strict=True)))

    def _before_sentence(self, draft: Draft) -> tuple[list[float], Reason]:
        word = _word(draft, self.clues.language)
        guess = self.clues.guess(word.term, word.kind, negated=draft.negated, adjective=word.adjective)
        row, source = _row(*guess[:2]), "general clues"
        # "Does not work" has counts of its own, which say more than any use of "work".
        if not (draft.negated and guess != self.clues.guess(word.term, word.kind, adjective=word.adjective)):
            if (found := self.pairs.get((word, _feature(draft)))) is not None:
                row, source = found.tolist(), "corpus: word and feature"
            elif (found := self.words.get(word)) is not None:
                row, source = found.tolist(), "corpus: word"
        if draft.dominant:
            chance = max(_DOMINANT, 1 - row[2])
            row = _row(chance, 0) if draft.dominant > 0 else _row(0, chance)
        return row, Reason("orient", source, f"'{word.term}' is {row[0]:.0%} positive, {row[1]:.0%} negative")

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        drafts = [draft for draft in drafts if draft.opinion]
        before = [self._before_sentence(draft) for draft in drafts]
        links = list(neighbours(review, drafts)) if self.in_sentence else []
        labels = relax(np.array([row for row, _ in before]), links, SENTENCE_STEP).tolist()
        oriented = []
        for draft, (_, reason), (positive, negative, _) in zip(drafts, before, labels, strict=True):
            clue = self.clues.row(*_word(draft, review.language)[:2])
            middling = clue.neutral > clue.positive + clue.negative and not draft.negated
            here = Reason("orient", "sentence", f"here it is {positive:.0%} positive, {negative:.0%} negative")
            oriented.append(
                draft.changed(
                    reason,
                    here,
                    orientation=0 if middling else (positive - negative) or 1e-6,
                    confidence=draft.confidence * (positive + negative if middling else max(positive, negative)),
                )
            )
        return oriented


def _corpus_links(corpus: Sequence[Reading]) -> Iterator[Link]:
    """Links between all drafts, numbered through. A rating above the mean links from -2, and one below it from -1."""
    usual = mean([reading.stars for reading in corpus if reading.stars is not None] or [0])
    start = 0
    for review, drafts, stars in corpus:
        yield from ((start + a, start + b, weight) for a, b, weight in neighbours(review, drafts))
        for number, draft in enumerate(drafts if stars is not None else (), start):
            lean = ((stars or 0) - usual) * sign(draft)
            yield -2 if lean > 0 else -1, number, _RATING * abs(lean)
        start += len(drafts)
