"""Links negation and dominant polarity expressions to opinion words (Cruz et al. 2013, sections 3.2.4 and 3.3)."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from opinery.records import Reason
from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Draft, Phrase
from opinery.text.wordlists import WORDS

KINDS = NEGATION, NON_NEGATION, POSITIVE, NEGATIVE = "negation", "non-negation", "positive", "negative"
# A negation of the head of such a dependent reaches it: "does not sound good", "not a good hotel", "no real problems".
_TRANSPARENT = frozenset({"xcomp", "amod", "advmod", "obj", "compound"})
_AUXILIARY = frozenset({"aux", "cop", "fixed", "mark", "advmod", "det"})
_LEVELS = 2


class Expression(NamedTuple):
    """`kind` is one of `KINDS`. A non-negation ("not only") hides the negation inside it."""

    term: str
    kind: str
    source: str = "word list"


# Whether an expression applies to an opinion's words: a reason if so. The arguments are in that order.
Reach = Callable[[Sentence, Phrase, Phrase], Reason | None]


def expressions(language: str) -> list[Expression]:
    """The language's own lists."""
    words = WORDS[language]
    lists = words.negation, words.non_negation, words.dominant_positive, words.dominant_negative
    return [Expression(term, kind) for kind, listed in zip(KINDS, lists, strict=True) for term in listed]


def _governed(sentence: Sentence, token: Token) -> Iterator[Token]:
    """The token, and those above it whose negation it shares."""
    yield token
    for _ in range(_LEVELS):
        joiners = [child.lemma for child in sentence.children(token.index) if child.dep == "cc"]
        if token.dep not in _TRANSPARENT and not (token.dep == "conj" and joiners in (["or"], ["ili"])):
            return
        token = sentence.tokens[token.head]
        yield token


def by_rule(sentence: Sentence, special: Phrase, opinion: Phrase) -> Reason | None:
    """The expression hangs on the opinion words, on what they complete, or on an auxiliary of either."""
    heads = {token.index for token in (*opinion.tokens, *_governed(sentence, opinion.head))}
    for token in special.tokens:
        above = sentence.tokens[token.head]
        beside = token.dep not in ("conj", "parataxis", "cc") or token.index < token.head
        direct = token.index in heads or (above.index in heads and beside)
        if direct or (above.dep in _AUXILIARY and above.head in heads):
            return Reason("modify", "rule: same phrase", f"'{special.term}' hangs on '{above.form}'")
    return None


def _whole_words(review: Parsed, special: Phrase) -> tuple[Token, ...]:
    """With the "do" of "don't"."""
    first = special.tokens[0]
    before = review.sentences[special.sentence].tokens[: first.index][-1:]
    glued = (token for token in before if token.end == first.start and token.form.isascii() and token.form.isalpha())
    return *glued, *special.tokens


class LinkSpecial:
    """A stage that sets `negated` and `dominant` on each draft with opinion words.

    Several negations count as one, as in "nikad nije dobar". `reach` decides which expressions apply.
    """

    def __init__(self, language: str, listed: Iterable[Expression] | None = None, reach: Reach = by_rule) -> None:
        rows = expressions(language) if listed is None else listed
        self._listed = Phrasebook(((row.term, row) for row in rows), language)
        self._reach, self._follows = reach, language == "ja"

    def find(self, review: Parsed, sentence: int) -> list[tuple[Phrase, Expression]]:
        """The expressions of one sentence, but for the non-negations."""
        found = ((phrase, rows[-1]) for phrase, rows in self._listed.find(review, sentence))
        return [(phrase, row) for phrase, row in found if row.kind != NON_NEGATION]

    def applies(self, special: Phrase, kind: str, opinion: Phrase) -> bool:
        """Whether it stands where it could: a dominant expression touches the opinion, and "good too" has none."""
        if special.places & opinion.places:
            return False
        gap = special.tokens[0].index - opinion.tokens[-1].index, opinion.tokens[0].index - special.tokens[-1].index
        return kind == NEGATION or 0 < gap[1] <= 2 or (gap[0] == 1 and (kind == POSITIVE or self._follows))

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        found = cache(lambda sentence: self.find(review, sentence))

        def linked(draft: Draft, opinion: Phrase) -> Draft:
            for special, row in found(opinion.sentence):
                if self.applies(special, row.kind, opinion) and (
                    reason := self._reach(review.sentences[opinion.sentence], special, opinion)
                ):
                    what = "negates" if row.kind == NEGATION else f"makes it {row.kind}"
                    draft = draft.changed(
                        Reason("modify", row.source, f"'{row.term}' {what}"),
                        reason,
                        negated=draft.negated or row.kind == NEGATION,
                        dominant={POSITIVE: 1, NEGATIVE: -1}.get(row.kind, draft.dominant),
                        modifiers=(*draft.modifiers, *_whole_words(review, special)),
                    )
            return draft

        return [linked(draft, draft.opinion) if draft.opinion else draft for draft in drafts]
