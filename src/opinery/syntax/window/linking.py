"""The stages that link words by their nearness in the text (Cruz et al. 2013, section 3.3.2)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from opinery.discover.strength import general_strengths
from opinery.records import Reason
from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.pipeline import Draft, Phrase
from opinery.text.wordlists import WORDS

# The parts of speech that may stand between an opinion word and its feature word, by which comes first.
_AFTER_ADJECTIVE = frozenset({"ADJ", "ADV", "CCONJ", "NOUN"})
_AFTER_VERB = frozenset({"ADJ", "DET", "NOUN", "PRON"})
_AFTER_FEATURE = frozenset({"ADJ", "ADV", "AUX", "CCONJ", "PART", "PRON", "SCONJ", "VERB"})
_UNCOUNTED = ("ADV", "PART")  # "Is not really good" is as near as "is good".
_LISTING = (",", "-")
_COMPARING = frozenset({"more", "much", "as", "how"})
_LATER = 0.01  # An adjective between two feature words belongs to the one that follows it.


def may_judge(review: Parsed, sentence: Sentence, token: Token) -> bool:
    """Whether it is a verb of liking or an adjective. An English adjective must have degrees, and not compare."""
    words, form = WORDS[review.language], token.form.lower()
    if token.pos == "VERB" and token.lemma in words.liking + words.disliking:
        return True
    if review.language != "en":
        return token.pos == "ADJ" and token.lemma not in words.negation
    adjective = token.pos == "ADJ" or (token.pos == "VERB" and form.endswith("ed") and token.dep == "amod")
    compares = form != token.lemma and form.endswith(("er", "worse"))
    compared = token.index > 0 and sentence.tokens[token.index - 1].form.lower() in _COMPARING
    return adjective and form in general_strengths() and not compares and not compared


def _may_be_judged(token: Token) -> bool:
    """A feature word does not count as an adjective ("a low price"), or in a compound ("seat belt")."""
    return token.pos != "ADJ" and token.dep != "compound"


def _is_open(review: Parsed, tokens: Sequence[Token], aspect: Phrase, token: Token) -> bool:
    """Whether only the rest of their phrase or clause stands between them."""
    ahead = token.index < aspect.tokens[0].index
    ends = (token.index, aspect.tokens[0].index) if ahead else (aspect.tokens[-1].index, token.index)
    between = tokens[ends[0] + 1 : ends[1]]
    allowed = (_AFTER_VERB if token.pos == "VERB" else _AFTER_ADJECTIVE) if ahead else _AFTER_FEATURE
    # Japanese marks the feature with a particle, and puts its verb last.
    allowed |= {"ADP"} if review.language == "ja" and not ahead else set()
    next_to_aspect = between[-1:] if ahead else between[:1]
    if any(each.pos in ("CCONJ", "PUNCT") for each in next_to_aspect):
        return False
    describes_another = not ahead and any(each.pos == "NOUN" for each in tokens[token.index + 1 : token.index + 2])
    takes_another = not ahead and token.pos == "VERB" and review.language != "ja"
    return not (describes_another or takes_another) and all(t.pos in allowed or t.form in _LISTING for t in between)


@dataclass(frozen=True)
class LinkWindow:
    """A stage that adds a draft for each word near a draft's aspect that `judges` accepts. The nearer, the surer.

    It looks at so many tokens `before` and `after` the aspect.
    """

    before: int = 3
    after: int = 5
    judges: Callable[[Parsed, Sentence, Token], bool] = may_judge

    def _linked(self, review: Parsed, draft: Draft, aspect: Phrase) -> Iterator[Draft]:
        sentence = review.sentences[aspect.sentence]
        tokens, first, last = sentence.tokens, aspect.tokens[0].index, aspect.tokens[-1].index
        for side, size, malus in (tokens[:first][::-1], self.before, 0), (tokens[last + 1 :], self.after, _LATER):
            for distance, token in enumerate([token for token in side if token.pos not in _UNCOUNTED][:size], 1):
                if self.judges(review, sentence, token) and _is_open(review, tokens, aspect, token):
                    reason = Reason("link", "rule: window", f"'{token.form}' is {distance} from '{aspect.term}'")
                    confidence = 1 - distance / (2 * max(self.before, self.after)) - malus
                    yield draft.changed(reason, opinion=Phrase(aspect.sentence, (token,)), confidence=confidence)

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return drafts + [
            linked
            for draft in drafts
            if draft.aspect and not draft.opinion and _may_be_judged(draft.aspect.head)
            for linked in self._linked(review, draft, draft.aspect)
        ]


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
