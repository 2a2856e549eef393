"""Noun phrases, what they belong to, and OPINE's limited pronoun resolution (Popescu & Etzioni 2005)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from opinery.discover.candidates import THEME_OF
from opinery.records import Reason
from opinery.syntax.opine.words import ROLES
from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.pipeline import Draft, Phrase
from opinery.syntax.spotting import NOUNS

_PARTS_OF_NAME = ("compound", "flat")
_PRONOUNS = ("PRON", "DET", "NUM", "PUNCT", "SYM")
_MOST_WORDS = 4
_LONGEST_CHAIN = 3
_SALIENT = ("nsubj", "nsubj:pass", "obj")


def noun_phrase(review: Parsed, sentence: int, token: Token) -> Phrase:
    """The compound that a noun stands in: "battery life" for either of its words."""
    tokens = review.sentences[sentence].tokens
    while token.dep in _PARTS_OF_NAME and tokens[token.head].pos in NOUNS and abs(token.head - token.index) < 3:
        token = tokens[token.head]
    first = last = token.index
    while first and last - first < _MOST_WORDS - 1 and _joins(tokens[first - 1], first, last):
        first -= 1
    while last + 1 < len(tokens) and last - first < _MOST_WORDS - 1 and _joins(tokens[last + 1], first, last):
        last += 1
    if review.language == "hr" and first == last:  # Croatian has a genitive for a compound: "kvaliteta izrade".
        if first and tokens[first - 1].pos == token.pos == "NOUN":
            first -= 1
        elif last + 1 < len(tokens) and tokens[last + 1].pos == token.pos == "NOUN":
            last += 1
    return Phrase(sentence, tokens[first : last + 1])


def _joins(token: Token, first: int, last: int) -> bool:
    # The tagger takes the "sound" of "sound quality" for an adjective.
    return (
        token.dep in _PARTS_OF_NAME or (token.dep == "amod" and token.lemma in THEME_OF)
    ) and first <= token.head <= last


def noun_phrases(review: Parsed, sentence: int) -> list[Phrase]:
    """Each noun phrase of a sentence once."""
    nouns = (token for token in review.sentences[sentence].tokens if token.pos in NOUNS and token.form[0].isalnum())
    return list(dict.fromkeys(noun_phrase(review, sentence, token) for token in nouns))


def apart_from(noun: Phrase, clue: Phrase) -> Phrase | None:
    """The noun phrase without the opinion words in it, if any of it is left."""
    left = tuple(token for token in noun.tokens if token not in clue.tokens)
    return noun._replace(tokens=left) if left else None


def marker(sentence: Sentence, token: Token) -> str:
    """Its preposition or particle, or "" if it has none."""
    return next((child.lemma for child in sentence.children(token.index) if child.dep == "case"), "")


def wholes(review: Parsed, part: Phrase) -> Iterator[Phrase]:
    """What the words say that a noun belongs to, nearest first: "the zip on the pocket of this bag"."""
    sentence, belonging = review.sentences[part.sentence], ROLES[review.language].belonging
    for _ in range(_LONGEST_CHAIN):
        for child in sentence.children(part.head.index):
            outside = child.dep.startswith("nmod") and child.pos in NOUNS and child not in part.tokens
            if outside and marker(sentence, child) in belonging:
                yield (part := noun_phrase(review, part.sentence, child))
                break
        else:
            return


@dataclass(frozen=True)
class ResolvePronouns:
    """A stage that replaces "it" or "they" with the nearest salient noun, and makes any other pronoun implicit.

    In reviews a pronoun mostly means the product, so only a subject that `is_part` counts in the sentence before.
    """

    is_part: Callable[[Parsed, Phrase], bool]

    def _antecedent(self, review: Parsed, pronoun: Phrase) -> Phrase | None:
        if pronoun.head.lemma not in ROLES[review.language].things:
            return None
        plural = pronoun.head.lemma == "they"
        for number in range(pronoun.sentence, max(pronoun.sentence - 2, -1), -1):
            same = number == pronoun.sentence
            for noun in reversed(noun_phrases(review, number)):
                head = noun.head
                agrees = review.language != "en" or plural == (head.form.lower() != head.lemma)
                if agrees and head.start < pronoun.head.start and head.dep in _SALIENT[: None if same else 2]:
                    return noun if same or self.is_part(review, noun) else None
        return None

    def _resolved(self, review: Parsed, draft: Draft) -> Draft:
        if not draft.aspect or draft.aspect.head.pos not in _PRONOUNS:
            return draft
        noun = self._antecedent(review, draft.aspect)
        meant = f"'{noun.term}'" if noun else "the product"
        return draft.changed(Reason("link", "rule: pronoun", f"'{draft.aspect.term}' is {meant}"), aspect=noun)

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return [self._resolved(review, draft) for draft in drafts]
