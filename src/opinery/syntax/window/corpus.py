"""Counts the input's words and features by sentence, without parsing it. The counts stand in for web hits."""

from collections.abc import Iterable, Iterator, Sequence

from opinery.domain.taxonomy import Taxonomy
from opinery.syntax.counts import Counts
from opinery.syntax.spotting import feature_words
from opinery.text.sentences import split
from opinery.text.terms import lemma
from opinery.text.wordlists import WORDS

# No lemma holds a space, so these stand beside the lemmas in a sentence's bag.
POSITIVE_SEED, NEGATIVE_SEED = "positive seed", "negative seed"
_LONGEST_NAME = 3


def feature_mark(path: str) -> str:
    return f"feature {path}"


def seeds(language: str) -> dict[str, str]:
    """Each seed's lemma with its mark."""
    sides = (POSITIVE_SEED, WORDS[language].positive_seeds), (NEGATIVE_SEED, WORDS[language].negative_seeds)
    return {lemma(seed, language): mark for mark, listed in sides for seed in listed}


def _sentences(text: str, language: str) -> Iterator[tuple[str, ...]]:
    return (tuple(lemma(word.form.lower(), language) for word in words) for words in split(text, language))


def count(texts: Iterable[str], taxonomy: Taxonomy, language: str) -> Counts:
    """Each sentence's lemmas, a mark for each feature that it names, and marks for its seeds if nothing turns them."""
    words = WORDS[language]
    listed = [(word.term, feature_mark(word.feature)) for word in feature_words(taxonomy)]
    marks = {sum(_sentences(term, language), ()): mark for term, mark in reversed(listed)}
    seed_marks, turning = seeds(language), {*words.negation, *words.contrasts}

    def bag(lemmas: Sequence[str]) -> Iterator[str]:
        yield from lemmas
        runs = (lemmas[start : start + size] for start in range(len(lemmas)) for size in range(1, _LONGEST_NAME + 1))
        yield from filter(None, map(marks.get, map(tuple, runs)))
        if turning.isdisjoint(lemmas):
            yield from filter(None, map(seed_marks.get, lemmas))

    return Counts(bag(lemmas) for text in texts for lemmas in _sentences(text, language))
