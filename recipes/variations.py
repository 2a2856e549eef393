"""Varies training windows, so that the student meets more words and more mess than the permitted text holds."""

import random
from dataclasses import replace
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from opinery.domain import wordnet
from opinery.learn.neural.examples import Example
from opinery.neural.heads import HEADS
from opinery.text import vocabulary
from opinery.text.terms import FUNCTION_WORDS, lemma

_NEIGHBOURS = 40
_LEAST_ZIPF = 2.6
_STOPS = frozenset(".,!?;:")


class Variations:
    """Swaps aspects and opinion words for others. The teacher labels the result afresh, so the meaning may change."""

    def __init__(self, data: Path, seed: int = 0) -> None:
        self.random = random.Random(seed)
        common = [word for word in vocabulary.rows() if vocabulary.zipf(word) >= _LEAST_ZIPF and len(word) > 2]
        lists = (data / "train/hu-liu/opinion_lexicon").glob("*-words.txt")
        lexicon = {word for path in lists for word in path.read_text(encoding="utf-8").split()}
        self.pools = {
            "noun": [
                word for word in common if wordnet.noun(word) and not wordnet.adjective(word) and word not in lexicon
            ],
            "adjective": [word for word in common if wordnet.adjective(word) and word not in FUNCTION_WORDS],
            "opinion": [word for word in common if wordnet.adjective(word) and word in lexicon],
        }
        self.vectors = {kind: np.array([*map(vocabulary.vector, pool)]) for kind, pool in self.pools.items()}
        self.neighbours = cache(self._neighbours)

    def _neighbours(self, kind: str, word: str) -> list[str]:
        closest = np.argsort(-(self.vectors[kind] @ vocabulary.vector(word)))[1 : _NEIGHBOURS + 1]
        return [self.pools[kind][row] for row in closest if not self.pools[kind][row].endswith(("phone", "headset"))]

    def swapped(self, example: Example, aspects: list[str]) -> list[str]:
        """`aspects` are words from other domains to draw on."""
        forms = example.forms.copy()
        is_noun = example.word_weights[:, list(HEADS).index("noun_left")] > 0.3
        is_opinion = example.words[:, HEADS["opinion"].start] > 0.5
        for place, form in enumerate(map(str.lower, example.forms)):
            draw = self.random.random()
            if is_opinion[place] and wordnet.adjective(form) and form not in FUNCTION_WORDS and draw < 0.7:
                near = self.neighbours("adjective", form)
                forms[place] = self.random.choice(near if draw < 0.35 else self.pools["opinion"])
            elif is_noun[place] and wordnet.noun(lemma(form)) and draw < 0.7:
                forms[place] = self.random.choice(self.neighbours("noun", lemma(form)) if draw < 0.35 else aspects)
        if self.random.random() < 0.15:
            return [form for form in forms if form not in _STOPS] or forms
        return forms

    def misspelt(self, example: Example) -> Example:
        """The same targets, on words with slips of the finger."""
        return replace(
            example, forms=[self._slip(form) if self.random.random() < 0.2 else form for form in example.forms]
        )

    def _slip(self, word: str) -> str:
        if len(word) < 4 or not word.isalpha():
            return word
        at = self.random.randrange(1, len(word) - 1)
        left, letter, right = word[:at], word[at], word[at + 1 :]
        other = self.random.choice("aeiou" if letter in "aeiou" else ascii_lowercase)
        return self.random.choice(
            [
                left + right,
                left + other + right,
                left + right[0] + letter + right[1:],
                word.replace(letter, letter * 2, 1),
                word[:-1],
            ]
        )
