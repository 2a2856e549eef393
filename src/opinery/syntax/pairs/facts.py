"""Describes a candidate pair: the four groups of Glavaš et al. (2013), and the tree of Kobayashi et al. (2007)."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from opinery.syntax.opine.clues import term_of
from opinery.syntax.opine.nouns import marker, noun_phrase
from opinery.syntax.opine.phrases import subject, target
from opinery.syntax.opine.words import ROLES
from opinery.syntax.pairs.linear import above
from opinery.syntax.parsing import Parsed, Token
from opinery.syntax.paths import Step, path
from opinery.syntax.pipeline import Phrase

GROUPS = ("basic", "lexical", "pos", "syntactic", "tree", "statistics")
Distance = Callable[[Token, Token], int]
_DISTANCES = (0, 1, 2, 3, 5, 8, 13)
_FEW = (0, 1, 2, 4)
_MOST_BETWEEN = 8
_LONGEST_PATH = 4
_TELLING = frozenset({"case", "cc", "mark", "cop", "det", "nmod:poss"})


class Scene:
    """One sentence with its candidates. For an aspect-of pair, the `clues` are the parts and the `aspects` wholes."""

    def __init__(self, review: Parsed, number: int, aspects: Sequence[Phrase], clues: Sequence[Phrase]) -> None:
        self.review, self.sentence, self.aspects, self.clues = review, review.sentences[number], aspects, clues
        self._heads = {phrase: phrase.head for phrase in (*aspects, *clues)}
        self._aspects, self._clues = ([self._heads[phrase] for phrase in side] for side in (aspects, clues))
        self._path: Callable[[Token, Token], list[Step]] = cache(lambda a, b: path(self.sentence, a, b) or [])
        self._in_text = _nearest(self._aspects, self._clues, lambda a, b: abs(a.index - b.index))
        self._in_tree = _nearest(self._aspects, self._clues, lambda a, b: len(self._path(a, b)))
        self._rule = cache(lambda clue: target(self.sentence, clue, ROLES[review.language]))
        self._phrase = cache(lambda noun: noun_phrase(review, number, noun))

    def facts(self, aspect: Phrase, clue: Phrase, groups: Collection[str]) -> list[str]:
        noun, word = self._heads[aspect], self._heads[clue]
        first, second = (aspect, clue) if noun.index < word.index else (clue, aspect)
        between = self.sentence.tokens[first.tokens[-1].index + 1 : second.tokens[0].index]
        order = "aspect first" if first is aspect else "clue first"
        found: list[str] = []
        if "basic" in groups:
            found += self._basic(noun, word, between, order)
        if "lexical" in groups:
            found += self._lexical(noun, word, term_of(clue, self.review.language), between, order)
        if "pos" in groups:
            found += self._pos(noun, word, between, order)
        if "syntactic" in groups:
            found += self._syntactic(noun, word)
        if "tree" in groups:
            found += self._tree(noun, word)
        return list(dict.fromkeys(found))

    def _basic(self, noun: Token, word: Token, between: Sequence[Token], order: str) -> Iterator[str]:
        low, high = sorted((noun.index, word.index))
        aspects, clues = (sum(low < head.index < high for head in side) for side in (self._aspects, self._clues))
        marks = [token.form for token in between if not token.form[0].isalnum()]
        yield from (order, *above("distance", len(between), _DISTANCES), *above(order, len(between), _DISTANCES))
        yield from above("length", len(self.sentence.tokens), (5, 10, 20, 40))
        yield from (*above("aspects", len(self.aspects) - 1, _FEW), *above("clues", len(self.clues) - 1, _FEW))
        yield from (*above("aspects between", aspects, _FEW), *above("clues between", clues, _FEW))
        yield from (*above("marks between", len(marks), _FEW), *(f"mark={mark}" for mark in marks))
        yield f"gap={order}, {min(aspects, 2)} aspects, {min(clues, 2)} clues, {min(len(marks), 2)} marks"
        nearest = self._in_text(noun, word)
        yield from (f"nearest={nearest}", f"nearest={nearest}, {order}, {'marked' if marks else 'unmarked'}")

    def _lexical(self, noun: Token, word: Token, term: str, between: Sequence[Token], order: str) -> Iterator[str]:
        yield from (f"aspect={noun.lemma}", f"clue={term}", f"pair={noun.lemma}|{term}", f"clue={term}, {order}")
        yield from (f"between={token.lemma}" for token in between[:_MOST_BETWEEN])
        if len(between) <= 2:
            yield f"only between={'|'.join(token.lemma for token in between)}, {order}"
        for name, token, side in ("aspect", noun, self._aspects), ("clue", word, self._clues):
            for other in side:
                if abs(other.index - token.index) == 2:
                    joiner = self.sentence.tokens[(other.index + token.index) // 2]
                    if joiner.pos == "CCONJ" or joiner.form == ",":
                        yield f"{name} joined={joiner.lemma}, {'inward' if other in between else 'outward'}"

    def _pos(self, noun: Token, word: Token, between: Sequence[Token], order: str) -> Iterator[str]:
        tags = ["START", *(token.pos for token in self.sentence.tokens), "END"]
        yield from (f"aspect tag={noun.pos}", f"clue tag={word.pos}", f"tags={noun.pos} {word.pos}, {order}")
        yield from (f"tag between={token.pos}" for token in between[:_MOST_BETWEEN])
        if len(between) <= 3:
            yield f"tags between={' '.join(token.pos for token in between)}, {order}"
        for name, token in ("aspect", noun), ("clue", word):
            yield f"before {name}={tags[token.index]}, {order}"
            yield f"after {name}={tags[token.index + 2]}, {order}"
        if self.review.language == "hr":  # Endings stand in for agreement in gender and number.
            ends = [token.form[-1] if token.form[-1] in "aeiou" else "consonant" for token in (noun, word)]
            yield from (f"endings={ends[0]} {ends[1]}", f"endings agree={ends[0] == ends[1]}, {word.pos}")

    def _syntactic(self, noun: Token, word: Token) -> Iterator[str]:
        steps = [_edge(step) for step in self._path(noun, word)]
        yield from (*above("steps", len(steps), (1, 2, 3, 4, 6)), *(f"edge={step}" for step in steps))
        if len(steps) <= _LONGEST_PATH:
            yield from (f"path={' '.join(steps)}", f"path={' '.join(steps)} {word.pos}")
        yield f"nearest in tree={self._in_tree(noun, word)}"
        rule, found = self._rule(word)
        hit = found is not None and noun in self._phrase(found).tokens
        yield f"rule={rule}, {'this' if hit else found.pos if found else 'none'}"

    def _tree(self, noun: Token, word: Token) -> Iterator[str]:
        """The path's nodes, each with the children that lie off the path."""
        steps = self._path(noun, word)
        nodes = [noun, *(step.token for step in steps)]
        for place, node in enumerate(nodes if len(steps) <= _LONGEST_PATH else (noun, word)):
            role = "aspect" if place == 0 else "clue" if node is word else "node"
            way = _edge(steps[-1 if role == "clue" else place]) if steps else ""
            yield f"{role} {way}={node.lemma if role == 'node' else node.dep}"
            for child in self.sentence.children(node.index):
                if child not in nodes and child.dep != "punct":
                    yield f"{role} {way} has={child.dep} {child.lemma if child.dep in _TELLING else child.pos}"


def _edge(step: Step) -> str:
    return f"{'<' if step.up else '>'}{step.dep}"


def _nearest(nouns: Sequence[Token], words: Sequence[Token], distance: Distance) -> Callable[[Token, Token], str]:
    """Tells whether an aspect is a clue's nearest, and the clue the aspect's."""
    to_noun = cache(lambda word: min((distance(noun, word) for noun in nouns if noun != word), default=0))
    to_word = cache(lambda noun: min((distance(noun, word) for word in words if word != noun), default=0))

    def nearest(noun: Token, word: Token) -> str:
        own = distance(noun, word)
        aspect, clue = to_noun(word) >= own, to_word(noun) >= own
        return "both" if aspect and clue else "aspect" if aspect else "clue" if clue else "neither"

    return nearest


def across(review: Parsed, noun: Phrase, clue: Phrase, rank: int) -> list[str]:
    """A pair in different sentences has no path. `rank` counts the candidates that stand between the two."""
    before, here = review.sentences[noun.sentence], review.sentences[clue.sentence]
    actor = subject(here, clue.head) or subject(here, here.tokens[clue.head.head])
    said = "none" if actor is None else actor.lemma if actor.pos == "PRON" else actor.pos
    below = before.children(noun.head.index)
    return [
        f"sentences back={clue.sentence - noun.sentence}",
        *above("candidates between", rank, _FEW),
        *above("length before", len(before.tokens), (3, 6, 12)),
        *above("length", len(here.tokens), (3, 6, 12)),
        *above("clue's place", clue.head.index, (1, 3, 6)),
        f"aspect={noun.head.lemma}",
        f"clue={term_of(clue, review.language)}",
        f"clue role={clue.head.pos} {clue.head.dep}",
        f"subject={said}",
        f"subject={said}, {'inflected' if noun.head.form.lower() != noun.head.lemma else 'plain'}",
        f"role={noun.head.dep} {marker(before, noun.head)}".strip(),
        f"governor={before.tokens[noun.head.head].lemma}",
        *{f"aspect has={child.lemma}" for child in below if child.dep in _TELLING},
    ]
