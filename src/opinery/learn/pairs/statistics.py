"""Gathers from text without labels what `pairs` can use: co-occurrences, aspect-hood, and clues from star ratings."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

from opinery.discover.lexicon import find_lexicon
from opinery.records import Analysis
from opinery.syntax.counts import Counts
from opinery.syntax.opine.clues import Clue, Clues, from_lexicon, term_of
from opinery.syntax.opine.frames import Frame
from opinery.syntax.opine.nouns import noun_phrases, wholes
from opinery.syntax.opine.phrases import link_by_rule, subject
from opinery.syntax.opine.words import ROLES
from opinery.syntax.pairs.cooccurrence import Latent, Statistics
from opinery.syntax.parsing import Parsed
from opinery.syntax.pipeline import Phrase, run
from opinery.syntax.spotting import NOUNS

_TOPICS = 16
_PRODUCT = "<product>"


def latent(pairs: Counter[tuple[str, str]]) -> Latent:
    """Factorising under the Kullback-Leibler loss fits the same model as PLSI does. Terms seen once are left out."""
    seen = [Counter(pair[side] for pair in pairs.elements()) for side in (0, 1)]
    kept = [pair for pair in sorted(pairs) if seen[0][pair[0]] > 1 and seen[1][pair[1]] > 1]
    if not kept:
        return Latent([], [], np.zeros((0, 1), np.float32), np.zeros((0, 1), np.float32))
    (nouns, rows), (words, columns) = (np.unique(side, return_inverse=True) for side in zip(*kept, strict=True))
    counts = coo_array(([float(pairs[pair]) for pair in kept], (rows, columns))).tocsr()
    factoriser = NMF(min(_TOPICS, *counts.shape), init="random", solver="mu", beta_loss=1, max_iter=60, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stopping early is what smooths.
        by_noun = factoriser.fit_transform(counts) + 1e-9
    by_word = factoriser.components_.T * by_noun.sum(axis=0) + 1e-9
    of_nouns = by_noun / by_noun.sum(axis=0) / (counts.sum(axis=1) / counts.sum())[:, None]
    of_words = by_word / by_word.sum(axis=1, keepdims=True)
    return Latent(nouns.tolist(), words.tolist(), of_nouns.astype(np.float32), of_words.astype(np.float32))


def _of_product(review: Parsed, noun: Phrase, frame: Frame) -> bool:
    """As in "the lid of this kettle", "its lid" and "it has a lid"."""
    sentence, head = review.sentences[noun.sentence], noun.head
    owners = [child for child in sentence.children(head.index) if child.dep.startswith("nmod")]
    owners += filter(None, [subject(sentence, sentence.tokens[head.head])] if head.dep == "obj" else [])
    things = ROLES[review.language].things | {"its", "their"}
    return any(each.lemma in things or frame.is_product(review, Phrase(noun.sentence, (each,))) for each in owners)


def _nouns(reviews: Sequence[Parsed]) -> Iterator[tuple[Parsed, Phrase]]:
    return (
        (review, noun) for review in reviews for n in range(len(review.sentences)) for noun in noun_phrases(review, n)
    )


def gather(reviews: Sequence[Parsed], frame: Frame) -> Statistics:
    """Pairs come from the rules of `opine`, where the paper has two patterns."""
    judged = Counter(
        (draft.aspect.head.lemma, term_of(draft.opinion, review.language))
        for review in reviews
        for draft in run([frame.clues, link_by_rule], review)
        if draft.opinion and draft.aspect and draft.aspect.head.pos in NOUNS
    )
    nouns = list(_nouns(reviews))
    belonging = Counter((whole.head.lemma, noun.head.lemma) for review, noun in nouns for whole in wholes(review, noun))
    counts = Counts([noun.head.lemma, *[_PRODUCT] * _of_product(review, noun, frame)] for review, noun in nouns)
    terms = sorted(term for term in {noun.head.lemma for _, noun in nouns} if counts.hits(term) > 1)
    aspecthood = {term: round(counts.pmi(term, _PRODUCT, 0.5), 2) for term in terms}
    return Statistics(latent(judged), latent(belonging), aspecthood)


def rated_clues(reviews: Sequence[Parsed], ratings: Sequence[float | None], language: str) -> list[Clue]:
    """The words that stand far more often in good reviews than in bad ones, or the other way round (Glavaš et al.)."""
    if not (top := max(filter(None, ratings), default=0)):
        return []
    stages = Clues.general(language), link_by_rule
    said = (tuple(draft.finished(review.text) for draft in run(stages, review)) for review in reviews)
    analyses = [Analysis("", review.text, language, found) for review, found in zip(reviews, said, strict=True)]
    return from_lexicon(find_lexicon(analyses, ratings, top))
