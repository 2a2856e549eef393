"""Stages that drop drafts: by thresholds, by mood, and where two overlap (Cruz et al. 2013, section 3.3)."""

from collections import defaultdict
from dataclasses import dataclass

from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.paths import ancestors
from opinery.syntax.pipeline import Draft, Phrase
from opinery.text.wordlists import WORDS

_CLAUSES = frozenset({"root", "advcl", "parataxis", "acl:relcl"})


@dataclass(frozen=True)
class Keep:
    """A stage that keeps drafts with opinion words, if they are sure enough and lean far enough to one side."""

    confidence: float = 0.0
    orientation: float = 0.0

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return [
            draft
            for draft in drafts
            if draft.opinion
            and draft.confidence >= self.confidence
            and abs(draft.dominant or draft.orientation) >= self.orientation
        ]


def unreal_marker(review: Parsed, phrase: Phrase) -> Token | None:
    """The word that makes the phrase's clause a question, a condition or a wish ("if the room is clean")."""
    sentence, markers = review.sentences[phrase.sentence], WORDS[review.language].unreal
    if sentence.tokens[-1].form == "?":
        return sentence.tokens[-1]
    for token in ancestors(sentence, phrase.head):
        near = (token, *(child for child in sentence.children(token.index) if child.dep in ("mark", "aux", "advmod")))
        if found := next((each for each in near if each.lemma in markers and each not in phrase.tokens), None):
            return found
        if token.dep in _CLAUSES or (token.dep == "conj" and _has_subject(sentence, token)):
            break
    return None


def _has_subject(sentence: Sentence, token: Token) -> bool:
    return any(child.dep.startswith("nsubj") for child in sentence.children(token.index))


def drop_unreal(review: Parsed, drafts: list[Draft]) -> list[Draft]:
    """A stage that drops what stands in a question, a condition or a wish."""
    return [draft for draft in drafts if not (draft.opinion and unreal_marker(review, draft.opinion))]


def coordinated(review: Parsed, first: Phrase | None, second: Phrase | None) -> bool:
    """Whether two different phrases are items of one list, as in "the mids and the lows"."""
    if not first or not second or first.sentence != second.sentence or first.places & second.places:
        return False

    def leader(token: Token) -> Token:
        return next(each for each in ancestors(review.sentences[first.sentence], token) if each.dep != "conj")

    # Japanese hangs each item on the next as a plain modifier, with "と" or "や".
    early, late = sorted((first.head, second.head))
    particles = {child.lemma for child in review.sentences[first.sentence].children(early.index)}
    return leader(early) == leader(late) or (early.head == late.index and not particles.isdisjoint("とや"))


def fix_overlaps(review: Parsed, drafts: list[Draft]) -> list[Draft]:
    """A stage that gives contested words to the surest draft, and of equals to the first. The surest come out first.

    Opinion words serve one aspect, or several that are coordinated. No word is both an aspect and an opinion word.
    """
    kept: list[Draft] = []
    owners: dict[tuple[int, int], list[Draft]] = defaultdict(list)
    aspects: set[tuple[int, int]] = set()
    for draft in sorted(drafts, key=lambda draft: -draft.confidence):
        said = draft.opinion.places if draft.opinion else set()
        named = (draft.aspect.places if draft.aspect else set()) - said
        rivals = (rival for place in said for rival in owners.get(place, ()))
        free = said.isdisjoint(aspects) and named.isdisjoint(owners)
        if said and free and all(coordinated(review, draft.aspect, rival.aspect) for rival in rivals):
            kept.append(draft)
            aspects |= named
            for place in said:
                owners[place].append(draft)
    return kept
