"""Orders opinion words by strength as OPINE does: initial strengths, corrected by constraints."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from opinery.domain import wordnet
from opinery.text import vocabulary
from opinery.text.terms import words

# What stands between a weaker word and a stronger one: "good, even great".
SEED_PATTERNS = frozenset({"even", "but not", "if not", "almost", "or even"})
_LONGEST_PATTERN = 3
_LEAST_PAIRS = 3
_AGREEMENT = 0.85
_CLEAR_GAP = 0.15
_GENERAL_SHARE = 0.75  # Few words are used often enough for the model to know their strength well.
_RARITY = 0.05  # Within a level, a word that is ten times rarer is this much stronger.
_USUAL_ZIPF = 4.0
_MARGIN = 0.1
_SYNONYM_PULL = 0.1
_ANTONYM_PULL = 0.05
_STEPS = 200
_Pair = tuple[str, str]


@cache
def general_strengths() -> dict[str, float]:
    """The level of each listed English adjective, from 0.2 to 1."""
    _, *levels = Path(__file__).with_name("intensity.txt").read_text(encoding="utf-8").split("\n\n")
    return {word: level / len(levels) for level, listed in enumerate(levels, 1) for word in listed.split()}


def _joined_pairs(terms: Mapping[str, float], texts: Sequence[str]) -> dict[str, Counter[_Pair]]:
    """For each short run of words, the pairs of related terms that it stands between."""
    poles = {word: {sense.pole for sense in wordnet.adjective(word)} for word in terms}
    pairs: dict[str, Counter[_Pair]] = defaultdict(Counter)
    for found in map(words, texts):
        places = [place for place, word in enumerate(found) if word in terms]
        for first, second in pairwise(places):
            between, pair = " ".join(found[first + 1 : second]), (found[first], found[second])
            related = poles[pair[0]] & poles[pair[1]] or between in SEED_PATTERNS
            if 1 < second - first <= _LONGEST_PATTERN + 1 and related and pair[0] != pair[1]:
                pairs[between][pair] += 1
    return pairs


def constraints(initial: Mapping[str, float], texts: Sequence[str]) -> Counter[_Pair]:
    """(weaker, stronger) pairs, from the seed patterns and from those that agree with what is known already."""
    pairs = _joined_pairs(initial, texts)
    known = sum((pairs[pattern] for pattern in sorted(SEED_PATTERNS)), Counter[_Pair]())

    def order(pair: _Pair) -> float:
        gap = initial[pair[1]] - initial[pair[0]]
        return known[pair] - known[pair[1], pair[0]] or (gap if abs(gap) >= _CLEAR_GAP else 0)

    found = known.copy()
    for pattern in sorted(pairs.keys() - SEED_PATTERNS):
        rising = [value > 0 for value in map(order, pairs[pattern]) if value]
        if len(rising) >= _LEAST_PAIRS and np.mean(rising) >= _AGREEMENT:
            found += pairs[pattern]
        elif len(rising) >= _LEAST_PAIRS and np.mean(rising) <= 1 - _AGREEMENT:
            found += Counter({(second, first): count for (first, second), count in pairs[pattern].items()})
    return found


def _pulls(terms: Sequence[str]) -> np.ndarray:
    """How strongly each two terms should be equal: synonyms, and the plain words of two opposite poles."""
    pulls = np.zeros((len(terms), len(terms)))
    senses = [(number, sense) for number, word in enumerate(terms) for sense in wordnet.adjective(word)[:1]]
    for (first, one), (second, other) in combinations(senses, 2):
        antonyms = one.scale == other.scale and (one.synset, other.synset) == (one.pole, other.pole)
        pulls[first, second] = pulls[second, first] = (
            _SYNONYM_PULL if one.synset == other.synset else _ANTONYM_PULL * antonyms
        )
    return pulls


def rank(initial: Mapping[str, float], texts: Sequence[str]) -> dict[str, float]:
    """Strengths from 0 to 1 that stay near `initial` and the general levels, and break the constraints least."""
    terms = list(initial)
    levels = general_strengths()
    blended = {word: value + _GENERAL_SHARE * (levels.get(word, value) - value) for word, value in initial.items()}
    rarity = np.array([_USUAL_ZIPF - vocabulary.zipf(word) if word in levels else 0 for word in terms])
    start = np.array(list(blended.values())) + _RARITY * rarity
    below = np.zeros((len(terms), len(terms)))
    for (weaker, stronger), count in constraints(blended, texts).items():
        below[terms.index(weaker), terms.index(stronger)] = np.log1p(count)
    pulls = _pulls(terms)
    stiffness = 1 + below.sum(axis=0) + below.sum(axis=1) + pulls.sum(axis=1)
    strengths = start.copy()
    for _ in range(_STEPS):
        gaps = strengths[:, None] - strengths
        broken = below * np.maximum(gaps + _MARGIN, 0)
        slope = strengths - start + broken.sum(axis=1) - broken.sum(axis=0) + (pulls * gaps).sum(axis=1)
        strengths -= slope / stiffness / 2
    return dict(zip(terms, (strengths / max(strengths.max(initial=0), 1)).clip(0).round(3).tolist(), strict=True))
