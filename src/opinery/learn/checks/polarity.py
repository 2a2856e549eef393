"""Finds labels whose polarity is opposite to that of others with the same words (Cruz et al. 2013, section 3.2.3)."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from opinery.learn.checks.finding import Finding
from opinery.learn.checks.sayings import SIGN_NAMES, Saying, sayings
from opinery.learn.checks.wording import Terms, Wording
from opinery.records import leaf

MAJORITY = 4  # How many times as many labels must oppose a label as agree with it.
_SETTLED = 10  # With this majority on other features, words are expected to keep their polarity on a new one.


def _message(saying: Saying, count: int, where: str) -> str:
    words = "without the negation it" if saying.negated else "it"
    others = "1 other label" if count == 1 else f"{count} other labels"
    here = f"{saying.span.text!r} is {saying.label.polarity} here"
    return f"{here}, but {words} is {SIGN_NAMES[-saying.sign]} in {others}{where}."


class Polarities:
    """The signs that labels have given to opinion words, on each feature and overall."""

    def __init__(self) -> None:
        self._reviews: dict[object, list[Saying]] = {}
        self._uses: dict[tuple[Terms, str], list[Saying]] = defaultdict(list)
        self._overall: Counter[tuple[Terms, int]] = Counter()

    def __iter__(self) -> Iterator[Saying]:
        return (saying for review in self._reviews.values() for saying in review)

    def add(self, wording: Wording) -> None:
        self._reviews[wording.key] = list(sayings(wording))
        for saying in self._reviews[wording.key]:
            self._uses[saying.core, saying.about].append(saying)
            self._overall[saying.core, saying.sign] += 1

    def remove(self, wording: Wording) -> None:
        for saying in self._reviews.pop(wording.key):
            self._uses[saying.core, saying.about].remove(saying)
            self._overall[saying.core, saying.sign] -= 1

    def findings(self, wording: Wording) -> Iterator[Finding]:
        own = Counter((saying.core, saying.sign) for saying in self._reviews.get(wording.key, ()))
        for saying in sayings(wording):
            uses = self._uses.get((saying.core, saying.about), [])
            others = [other for other in uses if other.wording.key != wording.key]
            against = [other for other in others if other.sign != saying.sign]
            if others:
                agreeing = len(others) - len(against)
                # Of one label against one, the later is the one to look at.
                if len(against) >= MAJORITY * agreeing and (len(against) > 1 or others[0] is uses[0]):
                    on = f" on {leaf(saying.about)!r}" if saying.about else ""
                    message = _message(saying, len(against), f"{on}, as in review {against[0].wording.review.id}")
                    yield wording.finding("opposite polarity", message, saying.span, len(against) / (1 + agreeing))
                continue
            same, opposite = (self._overall[saying.core, s] - own[saying.core, s] for s in (saying.sign, -saying.sign))
            if opposite >= _SETTLED * max(same, 1):
                message = _message(saying, opposite, " on other features")
                yield wording.finding("opposite polarity", message, saying.span, opposite / _SETTLED / (1 + same))
