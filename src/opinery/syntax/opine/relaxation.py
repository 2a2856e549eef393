"""Relaxation labelling (Hummel & Zucker 1983), and the neighbourhoods that OPINE gives it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.pipeline import Draft, Phrase
from opinery.text.wordlists import WORDS

Labels = NDArray[np.float64]  # A row for each node: the chances of positive, negative and neutral.
# A source, a target and a weight. The source supports its own side, or with a negative weight the opposite one.
Link = tuple[int, int, float]
_ROUNDS = 4
_JOINING = ("conj", "advcl", "appos", "parataxis")
_SAME_ASPECT, _SAME_SENTENCE, _NEXT_SENTENCE = 1.0, 0.3, 0.15
_FARTHEST = 8  # In drafts. It keeps the work linear in a review's length.


class Step(NamedTuple):
    """Full support multiplies a label's odds by e to the `pull`. Neighbours that weigh `doubt` give half of it."""

    pull: float
    doubt: float


def relax(initial: Labels, links: Sequence[Link], step: Step, firmness: float | Labels = 1.0) -> Labels:
    """Each round sets every node to its first guess, reweighted by the support of its neighbours' current labels.

    Starting each round from the first guess keeps the chances graded, where the classic update ends at 0 or 1.
    """
    if not links:
        return initial
    sources, targets, weights = (np.array(column) for column in zip(*links, strict=True))
    scale = step.pull / firmness / (np.bincount(targets, np.abs(weights), len(initial)) + step.doubt)
    labels = initial
    for _ in range(_ROUNDS):
        support = scale * np.bincount(targets, weights * (labels[sources, 0] - labels[sources, 1]), len(initial))
        labels = initial * np.exp(np.outer(support, (1, -1, 0)))
        labels /= labels.sum(axis=1, keepdims=True)
    return labels


def _conjunction(sentence: Sentence, first: Token, second: Token, contrasts: Sequence[str]) -> int:
    """1 for "A and B", -1 for "A but B", and 0 where the two are not joined."""
    lower = next((one for one, other in ((first, second), (second, first)) if one.head == other.index), None)
    if lower is None and first.head == second.head and first.dep == second.dep:
        lower = second
    elif lower is None or lower.dep not in _JOINING:
        return 0
    joiners = (child.lemma for child in sentence.children(lower.index) if child.dep in ("cc", "mark"))
    return -1 if any(joiner in contrasts for joiner in joiners) else 1


def _closeness(review: Parsed, first: Phrase, second: Phrase, same_aspect: bool) -> float:
    if first.sentence != second.sentence:
        return _NEXT_SENTENCE
    sentence, contrasts = review.sentences[first.sentence], WORDS[review.language].contrasts
    one, other = sorted((first.head, second.head))
    if one == other:
        return 0
    between = sentence.tokens[one.index : other.index]
    turned = any(token.lemma in contrasts and token.dep != "case" for token in between)
    return _conjunction(sentence, one, other, contrasts) or (
        (_SAME_ASPECT if same_aspect else _SAME_SENTENCE) * (-1 if turned else 1)
    )


def sign(draft: Draft) -> int:
    return -1 if draft.negated else 1


def neighbours(review: Parsed, drafts: Sequence[Draft]) -> Iterator[Link]:
    """Links between a review's drafts, which come in text order: by conjunction, a shared aspect, or nearness."""
    for i, first in enumerate(drafts):
        for j, second in enumerate(drafts[i + 1 : i + _FARTHEST], i + 1):
            if first.opinion and second.opinion:
                if second.opinion.sentence > first.opinion.sentence + 1:
                    break
                same_aspect = first.aspect is not None and first.aspect == second.aspect
                if weight := _closeness(review, first.opinion, second.opinion, same_aspect):
                    weight *= sign(first) * sign(second)
                    yield from ((i, j, weight), (j, i, weight))
