"""Opinion clues: words and word pairs, with how often each was seen as praise or as a complaint.

The shipped tables stand in for the web statistics that give OPINE its first guess at a word.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from opinery.domain.resources import LexiconRow
from opinery.errors import OpineryError
from opinery.io.tables import number, read_rows
from opinery.records import Reason
from opinery.syntax.opine.words import ROLES
from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.pipeline import Draft, Phrase
from opinery.text import vocabulary
from opinery.text.wordlists import WORDS

GENERAL = Path(__file__).with_name("general")
NEGATED = "negated"
_KINDS = {"ADJ": "adjective", "ADV": "adverb", "VERB": "verb", "NOUN": "noun", "PROPN": "noun", "INTJ": "adjective"}
_PAIRED = frozenset({"xcomp", "obj", "compound:prt", "advmod", "obl", "nmod", "amod", "compound", "nsubj", "aux"})
_WIDEST_PAIR = 3
_EASE = frozenset({"やすい", "にくい", "づらい", "易い", "難い"})  # Adjectives that Japanese parses as auxiliaries.
_CROATIAN_ENDING = re.compile(r"(?<=\w{3})(?:a(?=[nrkv]\b)|[aeiou]\b)")  # "Ukusan" and "ukusno" are one clue.
# The chance that a word is an opinion before any use of it is counted: if a list has it, and if none has.
_LISTED = {"adjective": 0.7, "adverb": 0.35, "verb": 0.35, "noun": 0.25, "": 0.7}
_UNLISTED_ADJECTIVE, _UNLISTED = 0.2, 0.02
_OTHER_SIDE = 0.03
_GUESS_USES = 2


class Clue(NamedTuple):
    """`kind` is the part of speech if it matters, and "negated" in front counts the uses under a negation.

    Of its `uses`, so many were `positive`, `negative` or `neutral` opinions. A word list may give a `listed` sign.
    `strength` is the mean of the opinions that are this clue alone.
    """

    term: str
    kind: str = ""
    uses: float = 0
    positive: float = 0
    negative: float = 0
    neutral: float = 0
    listed: float = 0
    strength: float = 0
    property: str = ""


class Guess(NamedTuple):
    """The chances of praise and of complaint if the words stood without negation, and the row behind them."""

    positive: float
    negative: float
    clue: Clue


def read_clues(path: Path) -> Iterator[Clue]:
    for line, (term, kind, *counts, about) in read_rows(path, Clue._fields, required=["term"], megabytes=20):
        uses, positive, negative, neutral, listed, strength = (number(cell, path, line) for cell in counts)
        term, kind = (" ".join(cell.lower().split()) for cell in (term, kind))
        if kind.removeprefix(NEGATED).strip() not in _LISTED:
            kinds = ", ".join(filter(None, _LISTED))
            raise OpineryError(f"{path}, line {line}: there is no kind {kind!r}. Leave it empty, or use: {kinds}.")
        if min(uses, positive, negative, neutral) < 0 or abs(listed) > 1:
            raise OpineryError(f"{path}, line {line}: {term!r} is out of range. Counts start at 0; listed is -1 to 1.")
        yield Clue(term, kind, uses, positive, negative, neutral, listed, strength, about)


def from_lexicon(lexicon: Iterable[LexiconRow]) -> list[Clue]:
    """The clues of a lexicon from star ratings."""
    signs = {"positive": 1, "negative": -1}
    return [Clue(row.term, listed=signs[row.kind]) for row in lexicon if row.kind in signs]


def word_of(token: Token, language: str) -> str:
    """English adjectives keep their form: "worse" is not "bad", and "disappointing" is no verb."""
    form = token.form.lower()
    return form if language == "en" and token.pos in ("ADJ", "ADV") and form in vocabulary.rows() else token.lemma


def term_of(phrase: Phrase, language: str) -> str:
    return " ".join(word_of(token, language) for token in phrase.tokens)


def kind_of(phrase: Phrase, language: str) -> str:
    """Only in English is one word often several parts of speech."""
    return _KINDS.get(phrase.head.pos, "") if language == "en" and len(phrase.tokens) == 1 else ""


def may_judge(sentence: Sentence, token: Token) -> bool:
    """A content word, but for an adverb that only grades an adjective."""
    grades = token.pos == "ADV" and token.dep == "advmod" and sentence.tokens[token.head].pos in ("ADJ", "ADV")
    return (token.pos in _KINDS and not grades and token.form[0].isalpha()) or token.lemma in _EASE


@cache
def _grading(language: str) -> frozenset[str]:
    """The words that other stages add to a clue."""
    words = WORDS[language]
    return frozenset(words.negation + words.dominant_positive + words.dominant_negative + words.intensifiers)


def word_pairs(review: Parsed, sentence: int, token: Token) -> Iterator[Phrase]:
    """The word with each dependent that could make an idiom of it: "fall apart", "stop working"."""
    for child in review.sentences[sentence].children(token.index):
        content = (child.pos in _KINDS or child.dep == "compound:prt") and child.lemma not in _grading(review.language)
        if content and child.dep in _PAIRED and abs(child.index - token.index) <= _WIDEST_PAIR:
            yield Phrase(sentence, (child, token) if child.index < token.index else (token, child))


class Clues:
    """A table of clues, and the stage that adds a draft for each of them and for every adjective."""

    def __init__(self, rows: Iterable[Clue], language: str) -> None:
        self.language, self.rows = language, tuple(rows)
        self._found: dict[tuple[str, str], Clue] = {}
        for row in self.rows:
            if old := self._found.get(key := (self.key(row.term), row.kind)):
                sums = {name: getattr(old, name) + getattr(row, name) for name in Clue._fields[2:6]}
                row = row._replace(**sums, listed=row.listed or old.listed, property=row.property or old.property)
            self._found[key] = row
        self._terms = {term for (term, _), row in self._found.items() if any(row[3:7])}

    @staticmethod
    @cache
    def general(language: str) -> Clues:
        """The shipped table, which is empty for a language without one."""
        return Clues(read_clues(GENERAL / f"{language}.csv"), language)

    def strengths(self) -> dict[str, float]:
        """For each word that has one, the strength of its commonest use."""
        return {row.term: row.strength for row in sorted(self.rows, key=lambda row: row.uses) if row.strength}

    def key(self, term: str) -> str:
        return _CROATIAN_ENDING.sub("", term) if self.language == "hr" else term

    def row(self, term: str, kind: str) -> Clue:
        return self._found.get((self.key(term), kind)) or Clue(term, kind)

    def guess(self, term: str, kind: str, *, negated: bool = False, adjective: bool = False) -> Guess:
        """The counts, smoothed towards what the word lists say. Negated counts are smoothed towards the plain ones."""
        row, sign = self.row(term, kind), self.row(term, "").listed
        chance = _LISTED[kind] if sign else _UNLISTED_ADJECTIVE if adjective else _UNLISTED
        praise = chance * (0.5 + sign * (0.5 - _OTHER_SIDE))
        sides = _smoothed(row, (row.positive, row.negative), (praise, chance - praise))
        if negated and (under := self.row(term, f"{NEGATED} {kind}".strip())).uses:
            return Guess(*_smoothed(under, (under.negative, under.positive), sides), under if not row.uses else row)
        return Guess(*sides, row)

    def of(self, draft: Draft, phrase: Phrase) -> Guess:
        term, kind = term_of(phrase, self.language), kind_of(phrase, self.language)
        return self.guess(term, kind, negated=draft.negated, adjective=phrase.head.pos == "ADJ")

    def phrases(self, review: Parsed, number: int) -> list[Phrase]:
        """The candidates of one sentence. A listed pair hides its two words."""
        sentence, language = review.sentences[number], self.language
        words = [token for token in sentence.tokens if may_judge(sentence, token)]
        found: list[Phrase] = []
        taken: set[Token] = set()
        for pair in (pair for token in words for pair in word_pairs(review, number, token)):
            if self.key(term_of(pair, language)) in self._terms and taken.isdisjoint(pair.tokens):
                found.append(pair)
                taken.update(pair.tokens)
        known = (token for token in words if token.pos == "ADJ" or self.key(word_of(token, language)) in self._terms)
        alone = (token for token in known if token not in taken and token.lemma not in ROLES[language].light)
        return sorted([*found, *(Phrase(number, (token,)) for token in alone)])

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return drafts + [
            Draft(opinion=phrase, because=(Reason("spot", "clues", f"'{term_of(phrase, self.language)}' may judge"),))
            for number in range(len(review.sentences))
            for phrase in self.phrases(review, number)
        ]


def _smoothed(row: Clue, counts: tuple[float, float], before: tuple[float, float]) -> tuple[float, float]:
    uses = max(row.uses, row.positive + row.negative + row.neutral) + _GUESS_USES
    first, second = ((n + row.neutral / 2 + _GUESS_USES * p) / uses for n, p in zip(counts, before, strict=True))
    return first, second
