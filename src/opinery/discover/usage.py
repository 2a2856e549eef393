"""Counts the company that words keep in the reviews."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from opinery.text.terms import lemma, words

# What stands before or after a part ("comes with a X"), a property ("its X", "X of the") or a related concept.
_BEFORE = {"have": "part", "with": "part", "no": "part", "its": "owned", "the": "definite", "their": "owned"}
_BEFORE |= {"this": "pointed at", "these": "pointed at"}
_AFTER = {"be": "described", "of": "owned", "quality": "measured"}
_LONGEST = 3


class Usage:
    """`counts` says of each word how often it occurs ("all"), and how often in each kind of telling phrase."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._texts = [
            ["", *(word if word in _BEFORE else lemma(word) for word in words(text) if word not in ("a", "an")), ""]
            for text in texts
        ]
        for lemmas in self._texts:
            for start in range(1, len(lemmas) - 1):
                self._count(lemmas[start], lemmas[start - 1], lemmas[start + 1])

    def _count(self, phrase: str, before: str, after: str) -> None:
        found = self.counts[phrase]
        found["all"] += 1
        found[_BEFORE.get(before, "")] += 1
        found[_AFTER.get(after, "")] += 1

    def add_phrases(self, terms: Collection[str]) -> None:
        """Count those of `terms` that have several words, too."""
        firsts = {phrase.split()[0] for phrase in terms if " " in phrase}
        for lemmas in self._texts:
            for start in (start for start, first in enumerate(lemmas) if first in firsts):
                for end in range(start + 2, min(start + _LONGEST + 1, len(lemmas))):
                    if (phrase := " ".join(lemmas[start:end])) in terms:
                        self._count(phrase, lemmas[start - 1], lemmas[end])
