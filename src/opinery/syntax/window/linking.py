"""The stages that propose opinions by nearness in the text, and by PMI (Cruz et al. 2013, section 3.3.2)."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from opinery.records import Reason
from opinery.syntax.counts import Counts
from opinery.syntax.parsing import Parsed, Sentence
from opinery.syntax.pipeline import Draft, Phrase
from opinery.syntax.window.corpus import feature_mark
from opinery.text.terms import lemma

ADJECTIVES = ("ADJ",)
_UNCOUNTED = ("ADV", "PART")  # "Is not really good" is as near as "is good".
_LATER = 0.01  # An adjective between two feature words belongs to the one that follows it.
_SMOOTHING = 2.0
_IMPLIED = 0.3


@dataclass(frozen=True)
class LinkWindow:
    """A stage that adds a draft for each word of the parts of speech `pos` near a draft's aspect.

    It looks at so many tokens `before` and `after` the aspect. The nearer the word, the surer the draft.
    """

    before: int = 2
    after: int = 3
    pos: Collection[str] = ADJECTIVES

    def _linked(self, review: Parsed, draft: Draft, aspect: Phrase) -> Iterator[Draft]:
        tokens, first, last = review.sentences[aspect.sentence].tokens, aspect.tokens[0].index, aspect.tokens[-1].index
        for side, size, malus in (tokens[:first][::-1], self.before, 0), (tokens[last + 1 :], self.after, _LATER):
            counted = [token for token in side if token.pos in self.pos or token.pos not in _UNCOUNTED]
            for distance, token in enumerate(counted[:size], 1):
                if token.pos in self.pos:
                    reason = Reason("link", "rule: window", f"'{token.form}' is {distance} from '{aspect.term}'")
                    confidence = 1 - distance / (2 * max(self.before, self.after)) - malus
                    yield draft.changed(reason, opinion=Phrase(aspect.sentence, (token,)), confidence=confidence)

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        spotted = [(draft, draft.aspect) for draft in drafts if draft.aspect and not draft.opinion]
        return drafts + [linked for draft, aspect in spotted for linked in self._linked(review, draft, aspect)]


class SpotByPmi:
    """A stage that adds a draft for each adjective whose PMI with one of the `features` is at least `least` bits.

    Such drafts are less sure than linked ones, and so give way to them.
    """

    def __init__(self, counts: Counts, features: Sequence[str], least: float = 2.0) -> None:
        self._counts, self._features, self._least = counts, features, least
        self._closest = lru_cache(50_000)(self._find)

    def _find(self, word: str) -> tuple[float, str]:
        scored = ((self._counts.pmi(word, feature_mark(path), _SMOOTHING), path) for path in self._features)
        return max(scored, key=lambda each: each[0])

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        found = []
        for number, sentence in enumerate(review.sentences):
            for token in sentence.tokens:
                if token.pos in ADJECTIVES and token.dep != "amod":
                    pmi, path = self._closest(lemma(token.form.lower(), review.language))
                    if pmi >= self._least:
                        because = (Reason("spot", "corpus counts", f"'{token.form}' has PMI {pmi:.1f} with {path}"),)
                        words = Phrase(number, (token,))
                        found.append(Draft(opinion=words, feature=path, confidence=_IMPLIED, because=because))
        return drafts + found


@dataclass(frozen=True)
class WithinWindow:
    """Whether a special expression applies: it stands near the opinion words, and no punctuation parts them."""

    before: int = 3
    after: int = 1

    def __call__(self, sentence: Sentence, special: Phrase, opinion: Phrase) -> Reason | None:
        ahead = special.tokens[0].index < opinion.tokens[0].index
        first, second = (special, opinion) if ahead else (opinion, special)
        between = sentence.tokens[first.tokens[-1].index + 1 : second.tokens[0].index]
        parted = any(token.pos in ("PUNCT", "CCONJ") and token.form != "-" for token in between)
        if parted or len(between) >= (self.before if ahead else self.after):
            return None
        return Reason("modify", "rule: window", f"'{special.term}' is {len(between) + 1} from '{opinion.term}'")
