"""Predicts a review's rating from its words, emoticons, clues and opinionated aspects (Glavaš et al. 2013)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfTransformer

from opinery.summary.stats import Floats
from opinery.summary.tally import ROOT, Tally

FOLDS = 5
BATCH = 2000
_PENALTY, _STEPS = 0.15, 30
_SLOTS = 2**17
_LONGEST = 2000  # Characters read of a review.
_WORD = r"[\pL\pN']+|[!?]|\p{So}"
# Japanese has no spaces, so each of its characters is a word, but for runs of katakana.
_CHARACTER = r"[ァ-ー]+|[a-z0-9]+|[\pL!?！？]|\p{So}"
_BARE = "replace(replace(strip_accents(lowered), 'đ', 'd'), 'dj', 'd')"
# A Croatian word is read as its first letters, without its ending, and in pieces, which see past its prefixes.
_STEM, _PIECE = 5, 4
_HAPPY = r"[:;]-?[)D]|<3|\^_?\^|[😀-😍😘🙂🤗🤩🥰👍👌❤♥💯🔥♪]"
_SAD = r":'?-?\(|>_<|[😑-😖😞-😭🙁🙄🤬🤮👎💩☹]"
# For each of the paper's kinds of signal: SQL for the hashes that are counted, and for its plain measures.
_KINDS = {
    "words": (
        """[hash(word) FOR word IN words] || [hash(piece, 1) FOR piece IN pieces]
        || [hash(pair[1] || ' ' || pair[2]) FOR pair IN list_zip(words, words[2:], true)]""",
        "",
    ),
    "emoticons": (
        "[]::UBIGINT[]",
        """ln(1 + len(words)) / 4, least(len(regexp_extract_all(text, $happy)), 2) / 2,
        least(len(regexp_extract_all(text, $sad)), 2) / 2""",
    ),
    "clues": (
        "coalesce(clues, [])",
        """ln(1 + coalesce(praise, 0)), ln(1 + coalesce(blame, 0)), ln(1 + coalesce(middling, 0)),
        coalesce((praise - blame) / (praise + blame + middling + 0.3), 0), coalesce(best, 0), coalesce(worst, 0),
        coalesce(opening, 0)""",
    ),
    "aspects": ("coalesce(aspects, [])", "coalesce(verdict, 0)"),
}


class Signal(NamedTuple):
    """A row per review: counts of hashed things, and a few plain measures."""

    counts: sparse.csr_matrix
    measures: Floats


Signals = dict[str, Signal]


def signals(tally: Tally, rows: pa.Array) -> Signals:
    """What the model reads of the reviews in these ascending rows: words, emoticons, clues and aspects."""
    parts = [_read(tally, rows.slice(start, BATCH)) for start in range(0, len(rows), BATCH)]
    return {
        kind: Signal(
            sparse.vstack([part[kind].counts for part in parts], "csr"),
            np.vstack([part[kind].measures for part in parts]),
        )
        for kind in _KINDS
    }


def _read(tally: Tally, rows: pa.Array) -> Signals:
    tally.add("asked", pa.table({"row": rows}))
    columns = ", ".join(
        f"[(one % {_SLOTS})::INT FOR one IN {hashes}] AS {kind}_slots, [{measures}]::DOUBLE[] AS {kind}_measures"
        for kind, (hashes, measures) in _KINDS.items()
    )
    table = tally.table(
        f"""WITH judged AS (
            SELECT row, sum(greatest(lean, 0)) AS praise, sum(greatest(-lean, 0)) AS blame,
                count(*) FILTER (lean = 0) AS middling,
                greatest(max(lean), 0) AS best, least(min(lean), 0) AS worst,
                tanh(sum(lean) FILTER (own = {ROOT})) AS verdict, min((opinion_start, lean))[2] AS opening,
                flatten(list([hash(polarity, lower(opinion)), hash(polarity, round(strength, 1), own = {ROOT})]))
                    AS clues,
                flatten(list([hash(polarity, own), hash(polarity, property, 1)])) AS aspects
            FROM said SEMI JOIN asked USING (row) GROUP BY row),
        texts AS (
            SELECT row, text, CASE language
                WHEN 'hr' THEN [word[:{_STEM}] FOR word IN regexp_extract_all({_BARE}, $word)]
                WHEN 'ja' THEN regexp_extract_all(lowered, $character)
                ELSE regexp_extract_all(lowered, $word) END AS words,
                CASE language WHEN 'hr' THEN flatten([
                    [substr(' ' || word || ' ', place, {_PIECE}) FOR place IN range(1, greatest(2, len(word)))]
                    FOR word IN regexp_extract_all({_BARE}, '[a-z]{{1,30}}')]) ELSE [] END AS pieces
            FROM (SELECT row, language, text[:{_LONGEST}] AS text, lower(text[:{_LONGEST}]) AS lowered
                FROM reviews SEMI JOIN asked USING (row)))
        SELECT {columns} FROM texts LEFT JOIN judged USING (row) ORDER BY row""",
        word=_WORD,
        character=_CHARACTER,
        happy=_HAPPY,
        sad=_SAD,
    )
    return {kind: Signal(_counts(table[f"{kind}_slots"]), _dense(table[f"{kind}_measures"])) for kind in _KINDS}


def _dense(column: pa.ChunkedArray) -> Floats:
    return np.asarray(column.combine_chunks().flatten().to_numpy().reshape(len(column), -1))


def _counts(column: pa.ChunkedArray) -> sparse.csr_matrix:
    lists = column.combine_chunks()
    slots = lists.flatten().to_numpy().copy()
    matrix = sparse.csr_matrix((np.ones(len(slots)), slots, lists.offsets.to_numpy().copy()), (len(lists), _SLOTS))
    matrix.sum_duplicates()
    return matrix


def _fitted(matrix: sparse.csr_matrix, shares: Floats) -> Floats:
    """The intercept and weights of a logistic regression to `shares` from 0 to 1. scikit-learn's takes only classes."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = matrix @ weights[1:] + weights[0]
        errors, penalty = expit(logits) - shares, _PENALTY * weights[1:]
        total = (np.logaddexp(0, logits) - shares * logits).sum() + weights[1:] @ penalty / 2
        return total, np.r_[errors.sum(), errors @ matrix + penalty]

    options = {"maxiter": _STEPS, "maxcor": 5}
    return np.asarray(minimize(loss, np.zeros(matrix.shape[1] + 1), jac=True, method="L-BFGS-B", options=options).x)


class Predictor:
    """A model for each fold, so that no review is predicted by one that saw its text's rating.

    It is logistic rather than linear, as ratings pile up at both ends of the scale: more praise adds no sixth star.
    """

    def __init__(self, known: Signals, stars: Floats, keys: np.ndarray) -> None:
        self._used = {kind: np.flatnonzero(signal.counts.getnnz(axis=0) > 1) for kind, signal in known.items()}
        self._idf = TfidfTransformer(sublinear_tf=True).fit(self._bags(known))
        self._bottom, self._span = stars.min(), np.ptp(stars)
        matrix, shares = self._matrix(known), (stars - self._bottom) / self._span
        self._models = [_fitted(matrix[keys % FOLDS != fold], shares[keys % FOLDS != fold]) for fold in range(FOLDS)]
        given, uses = np.unique(stars, return_counts=True)
        # The odd half star is no step of the scale, but a rare whole star is.
        self._usual = given[(given == given.round()) | (uses >= uses.max() / 10)]

    def _bags(self, signals: Signals) -> sparse.csr_matrix:
        return sparse.hstack([signals[kind].counts[:, used] for kind, used in self._used.items()], "csr")

    def _matrix(self, signals: Signals) -> sparse.csr_matrix:
        measures = np.hstack([signals[kind].measures for kind in self._used])
        return sparse.hstack([self._idf.transform(self._bags(signals)), sparse.csr_matrix(measures / 2)], "csr")

    def predict(self, signals: Signals, keys: np.ndarray) -> tuple[Floats, Floats]:
        """The expected ratings, and the nearest that people give."""
        matrix = self._matrix(signals)
        logits = np.choose(keys % FOLDS, [matrix @ weights[1:] + weights[0] for weights in self._models])
        expected = (self._bottom + self._span * expit(logits)).round(2)
        return expected, self._usual[np.searchsorted((self._usual[1:] + self._usual[:-1]) / 2, expected)]
