"""What `pairs` knows of a domain's words: its clues, its aspects, and the feature that each stands for."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opinery.syntax.opine.clues import Clue, Clues, term_of
from opinery.syntax.opine.nouns import noun_phrases
from opinery.syntax.pairs.linear import Facts, above
from opinery.syntax.parsing import Parsed, Token
from opinery.syntax.phrasebook import Phrasebook, joined, key
from opinery.syntax.pipeline import Draft, Phrase

_CHANCES = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8)
_LEANS = (-0.8, -0.5, -0.2, 0, 0.2, 0.5, 0.8)
_LEAST_CHANCE = 0.07


class Cue(NamedTuple):
    """An `aspect`, an `opinion` word without one, or the two together, and what `labels` of them were about."""

    aspect: str
    opinion: str
    labels: float
    feature: str = ""
    property: str = ""


def lean_facts(name: str, positive: float, negative: float) -> Facts:
    return above(f"{name} lean", (positive - negative) / (positive + negative), _LEANS)


def name_of(tokens: Iterable[Token], language: str) -> str:
    return key(joined((token.lemma for token in tokens), language), language)


def cue_keys(draft: Draft, language: str) -> list[tuple[str, str]]:
    """The rows that could tell the draft's feature, the most specific first."""
    said = term_of(draft.opinion, language) if draft.opinion else ""
    verbs = [token.lemma for token in draft.modifiers if token.pos == "VERB"]
    if not draft.aspect:
        return [("", word) for word in (*(f"{verb} {said}" for verb in verbs), *verbs, said)]
    tokens = draft.aspect.tokens
    parts = [tokens[start:] for start in range(len(tokens))] + [(token,) for token in tokens[-2::-1]]
    names = [name_of(part, language) for part in parts]
    return [(names[0], said), *((name, "") for name in names)]


class Lexicon:
    """The domain's own `clues` and `cues`, beside the general clues of its language."""

    def __init__(self, clues: Sequence[Clue], cues: Sequence[Cue], language: str) -> None:
        self.language, self.cues = language, cues
        self.own, general = Clues(clues, language), Clues.general(language)
        self.clues = Clues([*general.rows, *clues], language)
        self._sources = {"general": general, "own": self.own}
        self._cues = {(key(cue.aspect, language), cue.opinion): cue for cue in cues}
        self._aspects = Phrasebook(((cue.aspect, cue) for cue in cues if cue.aspect and not cue.opinion), language)

    def likely(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        """A stage that spares the classifiers those clues that hardly ever are opinions."""
        return [
            draft
            for draft in drafts
            if draft.opinion and (draft.dominant or sum(self.clues.of(draft, draft.opinion)[:2]) >= _LEAST_CHANCE)
        ]

    def aspects(self, review: Parsed, sentence: int) -> list[Phrase]:
        """The candidates: every noun phrase, and each other listed aspect but for those of a single label."""
        nouns = noun_phrases(review, sentence)
        listed = [
            phrase
            for phrase, cues in self._aspects.find(review, sentence)
            if cues[0].labels != 1 and not any(phrase.places <= noun.places for noun in nouns)
        ]
        taken = {place for phrase in listed for place in phrase.places}
        return sorted(listed + [noun for noun in nouns if (sentence, noun.head.index) not in taken])

    def cue(self, draft: Draft) -> Cue | None:
        return next(filter(None, map(self._cues.get, cue_keys(draft, self.language))), None)

    def aspect_facts(self, aspect: Phrase) -> list[str]:
        cue = self.cue(Draft(aspect=aspect))
        return ["aspect listed", *above("aspect's labels", cue.labels, (0, 1, 4, 16))] if cue else []

    def clue_facts(self, draft: Draft, clue: Phrase) -> Iterator[str]:
        """How often the clue is an opinion, in general and in the domain's labels."""
        for name, clues in self._sources.items():
            guess = clues.of(draft, clue)
            yield from above(f"{name} chance", guess.positive + guess.negative, _CHANCES)
            yield from above(f"{name} uses", guess.clue.uses, (0, 4))

    def polarity_facts(self, draft: Draft, clue: Phrase) -> Iterator[str]:
        for name, clues in self._sources.items():
            yield from lean_facts(name, *clues.of(draft, clue)[:2])
