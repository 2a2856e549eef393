"""The accept-or-refuse loop of Cruz et al. (2013, section 3.2.2), on extracted spans."""

from collections import Counter
from collections.abc import Callable, Sequence

from opinery.discover.candidates import Candidate, Candidates
from opinery.records import Opinion
from opinery.text.terms import FUNCTION_WORDS, words

# Given a candidate and examples of what is said of it: True accepts it, False refuses it, and None stops.
Ask = Callable[[str, Sequence[str]], bool | None]
SEEDS = frozenset({"good", "bad", "excellent", "poor"})
_WIDEN_AFTER = 3
_STOP_AFTER = 10
_EXAMPLES = 3


def _opinion_words(opinion: Opinion) -> set[str]:
    return set(words(opinion.opinion.text)) - FUNCTION_WORDS if opinion.opinion else set()


def _examples(candidate: Candidate) -> list[str]:
    said = Counter(opinion.opinion.text.lower() for opinion in candidate.opinions if opinion.opinion)
    return [text for text, _ in said.most_common(_EXAMPLES)]


def choose(candidates: Candidates, ask: Ask) -> list[Candidate]:
    """Offer the aspects of the seed words, commonest first.

    After a few refusals, what is said of the accepted features joins the seeds. Ten refusals in a row end it.
    """
    said = {key: [*map(_opinion_words, candidate.opinions)] for key, candidate in candidates.features.items()}
    accepted: list[str] = []
    seeds = set(SEEDS)
    unasked = list(said)
    refusals = in_a_row = 0

    def support(key: str) -> int:
        return sum(not seeds.isdisjoint(found) for found in said[key])

    while unasked and in_a_row < _STOP_AFTER:
        if refusals >= _WIDEN_AFTER or not any(map(support, unasked)):
            seeds.update(*(found for key in accepted for found in said[key]))
            refusals = 0
        candidate = candidates.features[max(unasked, key=support)]
        answer = ask(candidate.spelling, _examples(candidate))
        if answer is None:
            break
        unasked.remove(candidate.term)
        accepted += [candidate.term] if answer else []
        refusals, in_a_row = (refusals, 0) if answer else (refusals + 1, in_a_row + 1)
    return [candidate for key, candidate in candidates.features.items() if key in accepted]
