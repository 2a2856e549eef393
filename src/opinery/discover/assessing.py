"""Tells features from junk as OPINE does (Popescu & Etzioni 2005): PMI with telling phrases, then naive Bayes.

Counts from the reviews, and general word frequencies, stand in for the paper's web hits.
"""

import math
import re
from collections import Counter

import numpy as np

from opinery.discover.candidates import THEME_OF, Candidate, Candidates
from opinery.domain import wordnet
from opinery.domain.properties import MEASURES, PRODUCT_NOUNS, THEMES
from opinery.text import vocabulary
from opinery.text.terms import FUNCTION_WORDS, term

_JUNK = (PRODUCT_NOUNS | MEASURES) - {"quality"} | frozenset(
    re.findall(
        r"\S+",
        """star rating review friend people guy lady man person customer user time day way job work deal idea side
        left right piece type kind lot point reason use start end name brand company rest anything nothing something
        dish""",
    )
)
_TELLING = "part", "owned", "definite", "described", "measured"
_KNOWN = THEME_OF.keys() | {term(word) for theme in THEMES.values() for word in theme.relatives}
_LEAST_SEEDS = 10
_SELDOM_JUDGED = 0.04
_MOSTLY = 0.45
_BARE = 0.06


def _is_name(candidate: Candidate, uses: Counter[str]) -> bool:
    """A brand or a person: judged as a whole, or written without an article and often with a capital."""
    overall = candidate.share(lambda opinion: opinion.property == "overall")
    if uses["definite"] > _BARE * uses["all"]:
        return overall > _MOSTLY and uses["definite"] < _MOSTLY * uses["all"]
    capital = candidate.share(lambda opinion: bool(opinion.aspect and opinion.aspect.text.istitle()))
    eaten = candidate.share(lambda opinion: opinion.property == "taste") > 0.25
    coined = " " not in candidate.term and not wordnet.noun(candidate.term) and capital > _MOSTLY
    return len(candidate.opinions) >= 10 and not eaten and (coined or overall > _MOSTLY / 3)


def _is_junk(candidate: Candidate, uses: Counter[str]) -> bool:
    """People, body parts, times and names get talked about, but are no features."""
    if candidate.term in _KNOWN:
        return False
    senses = wordnet.noun(candidate.term)
    wordless = len(candidate.term) < 2 or not any(map(str.isalpha, candidate.term)) or candidate.term in FUNCTION_WORDS
    unfit = bool(senses) and senses[0].kind in ("body", "time") and not any(sense.kind == "food" for sense in senses)
    person = bool(senses) and all(sense.kind == "person" for sense in senses)
    return candidate.term.split()[-1] in _JUNK or wordless or unfit or person or _is_name(candidate, uses)


def _naive_bayes(evidence: np.ndarray, features: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each row is likelier a feature. Each column is cut halfway between the medians of the two seed sets."""
    holds = evidence > (np.median(evidence[features], axis=0) + np.median(evidence[others], axis=0)) / 2
    rates = [(holds[seeds].sum(axis=0) + 1) / (seeds.sum() + 2) for seeds in (features, others)]
    likelihoods = [holds @ np.log(rate) + ~holds @ np.log(1 - rate) for rate in rates]
    return likelihoods[0] > likelihoods[1]  # type: ignore[no-any-return]


def assess(candidates: Candidates) -> list[Candidate]:
    """The candidates that are features, commonest first."""
    counts = candidates.usage.counts
    sane = {key: candidate for key, candidate in candidates.features.items() if not _is_junk(candidate, counts[key])}
    total = sum(found["all"] for phrase, found in counts.items() if " " not in phrase)
    nouns = [word for word, found in counts.items() if found["all"] >= 10 and wordnet.noun(word)]
    terms = sorted({*sane, *nouns})

    def measures(phrase: str) -> list[float]:
        seen = counts[phrase]["all"] + 1
        judged = len(candidates.features[phrase].reviews) if phrase in candidates.features else 0
        typical = math.log10(seen / (total + 1) * 1e9) - min(map(vocabulary.zipf, phrase.split()))
        return [judged / seen, typical, *(counts[phrase][kind] / seen for kind in _TELLING)]

    if not terms:
        return []
    evidence = np.array([measures(phrase) for phrase in terms])
    features = np.isin(terms, list(sane)[: 3 * _LEAST_SEEDS])
    others = (evidence[:, 0] < _SELDOM_JUDGED) & np.isin(terms, nouns) & ~features
    if min(features.sum(), others.sum()) < _LEAST_SEEDS:  # Too little text to learn from.
        return list(sane.values())
    passed = (features | _naive_bayes(evidence, features, others)) & (evidence[:, 0] >= _SELDOM_JUDGED)
    kept = _KNOWN | {phrase for phrase, is_feature in zip(terms, passed, strict=True) if is_feature}
    return [candidate for key, candidate in sane.items() if key in kept]
