"""Proposes negation and dominant-polarity expressions that the word lists lack (Cruz et al. 2013, section 3.2.4).

Such an expression stands beside opinion words in labels that go against those words' usual polarity.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opinery.learn.checks.finding import Finding, Kind
from opinery.learn.checks.polarity import MAJORITY
from opinery.learn.checks.sayings import SIGN_NAMES, Saying, listed
from opinery.learn.checks.wording import Terms
from opinery.text.terms import FUNCTION_WORDS

_LONGEST = 2
_EXAMPLES = 2  # Different opinion words that an expression must turn.
_TELLING = 0.1  # A smaller share of turned labels is put down to slips.
_NEGATING = 0.75  # The share of its labels that a negation turns.
_DOMINATING = 0.9  # The share of its labels that a dominant expression gives one polarity.


class _Use(NamedTuple):
    words: Terms
    saying: Saying


def _cuts(saying: Saying) -> Iterator[tuple[Terms, int, Terms]]:
    """Each way to read the label as an expression, its side, and opinion words. It may lie just outside the span.

    The side tells "too small" from "small too".
    """
    for cut in range(1, len(saying.core)):
        yield saying.core[:cut], -1, saying.core[cut:]
        yield saying.core[cut:], 1, saying.core[:cut]
    for step in (-1, 1):
        yield from (((word,), step, saying.core) for word in saying.wording.beside(saying.span, step, 1))


def _proposal(expression: Terms, uses: list[_Use], turned: list[_Use]) -> Iterator[Finding]:
    examples = list(dict.fromkeys(" ".join(use.words) for use in turned))
    if len(examples) < _EXAMPLES or len(turned) < _TELLING * len(uses):
        return
    [(sign, count)] = Counter(use.saying.sign for use in uses).most_common(1)
    kind: Kind
    if len(turned) >= _NEGATING * len(uses):
        kind, effect = "new negation", f"reverses the usual polarity in {len(turned)}"
    elif count >= _DOMINATING * len(uses) and all(use.saying.sign == sign for use in turned):
        kind, effect = "new dominant polarity", f"is {SIGN_NAMES[sign]} whatever the usual polarity in {count}"
    else:
        return
    beside = ", ".join(map(repr, examples[:4]))
    message = f"{' '.join(expression)!r} {effect} of its {len(uses)} labels, as beside {beside}."
    yield turned[0].saying.wording.finding(kind, message, turned[0].saying.span, len(turned))


def proposals(sayings: Iterable[Saying]) -> Iterator[Finding]:
    plain = [saying for saying in sayings if not saying.negated]
    uses: dict[tuple[Terms, int], list[_Use]] = defaultdict(list)
    for saying in plain:
        for expression, side, words in dict.fromkeys(_cuts(saying)):
            known = FUNCTION_WORDS.issuperset(expression) or listed(expression, saying.wording.language)
            if len(expression) <= _LONGEST and not known:
                uses[expression, side].append(_Use(words, saying))
    anywhere = Counter((words, s.sign) for s in plain for words in {s.core, *(words for *_, words in _cuts(s))})

    alone = Counter((saying.core, saying.sign) for saying in plain)
    for (expression, _), found in uses.items():
        here = Counter((use.words, use.saying.sign) for use in found)
        bare = Counter((use.words, use.saying.sign) for use in found if use.words == use.saying.core)
        # The words' usual sign is the clear one that they have alone, and the commoner in all other company.
        usual = {
            words: sign
            for words, _ in here
            for sign in SIGN_NAMES
            if alone[words, sign] - bare[words, sign] >= max(1, MAJORITY * (alone[words, -sign] - bare[words, -sign]))
            if anywhere[words, sign] - here[words, sign] >= anywhere[words, -sign] - here[words, -sign]
        }
        judged = [use for use in found if use.words in usual]
        # What mostly stands alone is an opinion itself, as "awful" is in "looks awful".
        if sum(alone[expression, sign] for sign in SIGN_NAMES) < len(found):
            yield from _proposal(expression, judged, [use for use in judged if use.saying.sign != usual[use.words]])
