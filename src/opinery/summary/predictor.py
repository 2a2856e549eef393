"""Predicts a review's rating from its words, emoticons, clues and opinionated aspects (Glavaš et al. 2013)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge

from opinery.summary.stats import Floats
from opinery.summary.tally import ROOT, Tally

FOLDS = 5
BATCH = 2000
_SLOTS = 2**17
_LONGEST = 2000  # Characters read of a review.
_WORD = r"[\pL\pN']+|[!?]|\p{So}"
_HAPPY = r"[:;]-?[)D]|<3|[😀-😍😘🙂🤗🤩🥰👍👌❤♥💯🔥]"
_SAD = r":'?-?\(|[😑-😖😞-😭🙁🙄🤬🤮👎💩☹]"
_MEASURES = """[
    ln(1 + len(words)) / 4, least(len(regexp_extract_all(text, $happy)), 2) / 2,
    least(len(regexp_extract_all(text, $sad)), 2) / 2,
    ln(1 + coalesce(praise, 0)), ln(1 + coalesce(blame, 0)), ln(1 + coalesce(middling, 0)),
    coalesce((praise - blame) / (praise + blame + middling + 0.3), 0), coalesce(best, 0), coalesce(worst, 0),
    coalesce(verdict, 0), coalesce(opening, 0)
]::DOUBLE[]"""


def signals(tally: Tally, rows: pa.Array) -> Signals:
    """What the model reads of the reviews in these ascending rows."""
    parts = [_read(tally, rows.slice(start, BATCH)) for start in range(0, len(rows), BATCH)]
    words, clues, measures = zip(*parts, strict=True)
    return Signals(sparse.vstack(words, "csr"), sparse.vstack(clues, "csr"), np.vstack(measures))


def _read(tally: Tally, rows: pa.Array) -> Signals:
    tally.add("asked", pa.table({"row": rows}))
    table = tally.table(
        f"""WITH judged AS (
            SELECT row, sum(greatest(lean, 0)) AS praise, sum(greatest(-lean, 0)) AS blame,
                count(*) FILTER (lean = 0) AS middling,
                greatest(max(lean), 0) AS best, least(min(lean), 0) AS worst,
                tanh(sum(lean) FILTER (own = {ROOT})) AS verdict, min((opinion_start, lean))[2] AS opening,
                flatten(list([hash(polarity, lower(opinion)), hash(polarity, own), hash(polarity, property, 1),
                    hash(polarity, round(strength, 1), own = {ROOT})])) AS clues
            FROM said SEMI JOIN asked USING (row) GROUP BY row),
        texts AS (
            SELECT row, text[:{_LONGEST}] AS text, regexp_extract_all(lower(text[:{_LONGEST}]), $word) AS words
            FROM reviews SEMI JOIN asked USING (row))
        SELECT [(hash(word) % {_SLOTS})::INT FOR word IN words]
                || [(hash(pair[1] || ' ' || pair[2]) % {_SLOTS})::INT
                    FOR pair IN list_zip(words, words[2:], true)] AS words,
            [(clue % {_SLOTS})::INT FOR clue IN coalesce(clues, [])] AS clues, {_MEASURES} AS measures
        FROM texts LEFT JOIN judged USING (row) ORDER BY row""",
        word=_WORD,
        happy=_HAPPY,
        sad=_SAD,
    )
    measures = table["measures"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
    return Signals(_counts(table["words"]), _counts(table["clues"]), measures)


def _counts(column: pa.ChunkedArray) -> sparse.csr_matrix:
    lists = column.combine_chunks()
    slots = lists.flatten().to_numpy().copy()
    matrix = sparse.csr_matrix((np.ones(len(slots)), slots, lists.offsets.to_numpy().copy()), (len(lists), _SLOTS))
    matrix.sum_duplicates()
    return matrix


class Signals(NamedTuple):
    """Counts of hashed words and word pairs, counts of hashed clues and aspects, and a few plain measures."""

    words: sparse.csr_matrix
    clues: sparse.csr_matrix
    measures: Floats


class Predictor:
    """A ridge regression for each fold, so that no review is predicted by a model that saw its text's rating."""

    def __init__(self, known: Signals, stars: Floats, keys: np.ndarray) -> None:
        self._used = [np.flatnonzero(counts.getnnz(axis=0) > 1) for counts in (known.words, known.clues)]
        self._idf = TfidfTransformer(sublinear_tf=True).fit(self._bags(known))
        matrix = self._matrix(known)
        self._models = [
            Ridge(alpha=2.0, solver="sparse_cg", tol=1e-3).fit(
                matrix[keys % FOLDS != fold], stars[keys % FOLDS != fold]
            )
            for fold in range(FOLDS)
        ]
        self._range = stars.min(), stars.max()

    def _bags(self, signals: Signals) -> sparse.csr_matrix:
        return sparse.hstack([signals.words[:, self._used[0]], signals.clues[:, self._used[1]]], "csr")

    def _matrix(self, signals: Signals) -> sparse.csr_matrix:
        return sparse.hstack([self._idf.transform(self._bags(signals)), sparse.csr_matrix(signals.measures / 2)], "csr")

    def predict(self, signals: Signals, keys: np.ndarray) -> Floats:
        matrix = self._matrix(signals)
        guesses = np.choose(keys % FOLDS, [model.predict(matrix) for model in self._models])
        return np.asarray(np.clip(guesses, *self._range).round(2))
