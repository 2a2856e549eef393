"""Paths between two tokens of a dependency tree, and the patterns that spell them (Cruz et al. 2013, section 3.2.7)."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opinery.syntax.parsing import Sentence, Token


class Step(NamedTuple):
    """One edge: `up` to the head or down to a dependent, over the relation `dep`, arriving at `token`."""

    up: bool
    dep: str
    token: Token


def ancestors(sentence: Sentence, token: Token) -> list[Token]:
    """The token, its head, and so on up to the root."""
    chain = [token]
    while chain[-1].head != chain[-1].index:
        chain.append(sentence.tokens[chain[-1].head])
    return chain


def path(sentence: Sentence, source: Token, target: Token) -> list[Step] | None:
    """The steps from `source` up to the lowest common head and down to `target`, or None if they share no root."""
    rising, falling = ancestors(sentence, source), ancestors(sentence, target)
    top = next((token for token in rising if token in falling), None)
    if top is None:
        return None
    ups = [Step(True, token.dep, sentence.tokens[token.head]) for token in rising[: rising.index(top)]]
    return ups + [Step(False, token.dep, token) for token in reversed(falling[: falling.index(top)])]


def paths_from(sentence: Sentence, source: Token, longest: int) -> Iterator[tuple[Step, ...]]:
    """The path to every other token that is at most `longest` steps away, nearest first. Punctuation is left out."""
    level: list[tuple[Token, int, tuple[Step, ...]]] = [(source, source.index, ())]
    for _ in range(longest):
        following = []
        for token, before, steps in level:
            onward = [Step(False, child.dep, child) for child in sentence.children(token.index) if child.dep != "punct"]
            if token.head != token.index:
                onward.append(Step(True, token.dep, sentence.tokens[token.head]))
            following += [(step.token, token.index, (*steps, step)) for step in onward if step.token.index != before]
        level = following
        yield from (steps for _, _, steps in level)


def pattern(source: Token, steps: Iterable[Step]) -> str:
    """Parts of speech and relations, as in Semgrex: "NOUN <nsubj ADJ >conj ADJ" leads from a subject up, then down."""
    return " ".join([source.pos, *(f"{'<' if step.up else '>'}{step.dep} {step.token.pos}" for step in steps)])
