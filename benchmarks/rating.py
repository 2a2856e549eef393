"""Measures the predicted rating against tf-idf baselines, out of fold, in mean absolute error.

Usage: python -m benchmarks.rating RUN...
"""

import sys

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

from opinery.io.run import Run
from opinery.summary import Tally, ratings
from opinery.summary.predictor import FOLDS


def measure(run: Run) -> list[str]:
    """The cells of one row. The baseline gets the same folds, and the best of three penalties."""
    tally = Tally(run)
    tally.add("ours", ratings(tally))
    table = tally.table(
        """SELECT text, key, ours.rating, expected, predicted FROM ours JOIN reviews USING (row)
        WHERE ours.rating NOT NULL ORDER BY row"""
    )
    stars, folds = table["rating"].to_numpy(), PredefinedSplit(table["key"].to_numpy() % FOLDS)

    def error(guesses: np.ndarray) -> float:
        return float(np.abs(np.clip(guesses, stars.min(), stars.max()) - stars).mean())

    def baseline(alpha: float) -> np.ndarray:
        model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), Ridge(alpha))
        return np.asarray(cross_val_predict(model, table["text"].to_pylist(), stars, cv=folds))

    tf_idf, ours = min(map(baseline, (0.5, 1.0, 2.0)), key=error), table["expected"].to_numpy()
    errors = map(error, (np.median(stars), tf_idf, ours, tf_idf.round(), table["predicted"].to_numpy()))
    return [", ".join(run.info["sources"]), f"{len(stars):,}", *(f"{value:.3f}" for value in errors)]


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    print("| File | Rated reviews | Median | tf-idf | Opinery | tf-idf, whole stars | Opinery, whole stars |")
    print("|---" * 7 + "|")
    for folder in sys.argv[1:]:
        print(f"| {' | '.join(measure(Run(folder)))} |")
