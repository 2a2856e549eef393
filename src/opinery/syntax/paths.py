"""Paths between two tokens of a dependency tree, and the patterns that spell them (Cruz et al. 2013, section 3.2.7)."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from opinery.syntax.parsing import Sentence, Token


class Step(NamedTuple):
    """One edge: `up` to the head or down to a dependent, over the relation `dep`, arriving at `token`."""

    up: bool
    dep: str
    token: Token


def ancestors(sentence: Sentence, token: Token, most: float = math.inf) -> list[Token]:
    """The token, its head, and so on up to the root, or for the `most` steps."""
    chain = [token]
    while chain[-1].head != chain[-1].index and len(chain) <= most:
        chain.append(sentence.tokens[chain[-1].head])
    return chain


def path(sentence: Sentence, source: Token, target: Token, most: float = math.inf) -> list[Step] | None:
    """The steps from `source` up to the lowest common head and down to `target`, or None if that is over `most` up."""
    rising, falling = ancestors(sentence, source, most), ancestors(sentence, target, most)
    top = next((token for token in rising if token in falling), None)
    if top is None:
        return None
    ups = [Step(True, token.dep, sentence.tokens[token.head]) for token in rising[: rising.index(top)]]
    return ups + [Step(False, token.dep, token) for token in reversed(falling[: falling.index(top)])]


def pattern(source: Token, steps: Iterable[Step]) -> str:
    """Parts of speech and relations, as in Semgrex: "NOUN <nsubj ADJ >conj ADJ" leads from a subject up, then down."""
    return " ".join([source.pos, *(f"{'<' if step.up else '>'}{step.dep} {step.token.pos}" for step in steps)])
