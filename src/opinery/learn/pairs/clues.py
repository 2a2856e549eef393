"""Counts in labelled reviews which words and word pairs carry opinions, and of which polarity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from opinery.records import POLARITIES, Opinion, Span
from opinery.syntax.filters import drop_unreal
from opinery.syntax.opine.clues import NEGATED, Clue, Clues, kind_of, may_judge, term_of, word_pairs
from opinery.syntax.parsing import Parsed
from opinery.syntax.pipeline import Draft, Phrase, run
from opinery.syntax.special import LinkSpecial

_LEAST_PAIR_USES = 3
_MOSTLY = 0.55
_ADJECTIVE_BONUS = 0.15


class Labelled(NamedTuple):
    review: Parsed
    labels: Sequence[Opinion]


def labels_on(phrase: Phrase, labels: Iterable[Opinion]) -> list[Opinion]:
    """The labels whose opinion words hold the phrase."""
    start, end = phrase.tokens[0].end, phrase.tokens[-1].start
    return [label for label in labels if label.opinion and label.opinion.start < start and end < label.opinion.end]


def _units(review: Parsed) -> Iterator[Phrase]:
    for number, sentence in enumerate(review.sentences):
        for token in sentence.tokens:
            if may_judge(sentence, token):
                yield Phrase(number, (token,))
                yield from word_pairs(review, number, token)


def _shares(examples: Sequence[Labelled], language: str) -> tuple[dict[str, float], list[str]]:
    """How often each term stands within opinion words, and the pairs that tell a polarity that neither word does."""
    uses: Counter[str] = Counter()
    inside: dict[str, Counter[str]] = defaultdict(Counter)
    for review, labels in examples:
        for phrase in _units(review):
            uses[term := term_of(phrase, language)] += 1
            for label in labels_on(phrase, labels)[:1]:
                inside[term]["negated" if label.negated else label.polarity] += 1

    def tells(term: str, polarity: str) -> bool:
        return term in inside and inside[term][polarity] >= _MOSTLY * uses[term]

    def is_idiom(term: str) -> bool:
        polarity, count = inside[term].most_common(1)[0]
        alone = any(tells(word, polarity) for word in term.split())
        return " " in term and count >= _LEAST_PAIR_USES and tells(term, polarity) and not alone

    return {term: found.total() / (uses[term] + 1) for term, found in inside.items()}, [*filter(is_idiom, inside)]


def _is_all(clue: Phrase, words: Span) -> bool:
    """Whether no degree word stands before the clue. Japanese endings may follow it."""
    return clue.tokens[0].start == words.start and (clue.tokens[-1].end == words.end or " " not in words.text)


def majority(values: Sequence[str | None]) -> str:
    """The value of at least half, or else the empty one."""
    value, count = next(iter(Counter(values).most_common(1)), (None, 0))
    return value if value and 2 * count >= len(values) else ""


def count_clues(examples: Sequence[Labelled], language: str) -> list[Clue]:
    """A label counts for one of its words: that which is most often part of an opinion."""
    shares, idioms = _shares(examples, language)
    terms = [term for term in shares if " " not in term] + idioms
    stages = Clues((Clue(term, listed=1) for term in terms), language), LinkSpecial(language), drop_unreal
    uses: Counter[tuple[str, str]] = Counter()
    carried: dict[tuple[str, str], list[Opinion]] = defaultdict(list)
    alone: set[int] = set()

    def key(draft: Draft, phrase: Phrase) -> tuple[str, str]:
        return term_of(phrase, language), f"{NEGATED if draft.negated else ''} {kind_of(phrase, language)}".strip()

    def weight(found: tuple[Draft, Phrase]) -> float:
        return shares.get(term_of(found[1], language), 0) + _ADJECTIVE_BONUS * (found[1].head.pos == "ADJ")

    for review, labels in examples:
        spotted = [(draft, draft.opinion) for draft in run(stages, review) if draft.opinion]
        uses.update(key(draft, phrase) for draft, phrase in spotted if not draft.dominant)
        for label in {label.opinion: label for label in labels}.values():
            best = max((each for each in spotted if labels_on(each[1], [label])), key=weight, default=None)
            if best and not best[0].dominant:
                carried[key(*best)].append(label)
                if not best[0].negated and label.opinion and _is_all(best[1], label.opinion):
                    alone.add(id(label))
    known = {term for term, _ in carried}
    rows = []
    for (term, kind), count in sorted(uses.items()):
        if term in known or count > _LEAST_PAIR_USES:
            found = carried[term, kind]
            positive, negative, neutral = (sum(label.polarity == each for label in found) for each in POLARITIES)
            about = majority([label.property for label in found])
            bare = [label.strength for label in found if label.strength and id(label) in alone]
            strength = round(fmean(bare), 2) if bare else 0
            rows.append(Clue(term, kind, count, positive, negative, neutral, 0, strength, about))
    return rows
