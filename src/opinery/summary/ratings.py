"""Gives each review a polarity and a predicted rating, and finds those whose text and stars disagree."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from opinery.io.run import Run
from opinery.summary.tally import Tally

SAMPLE = 20_000  # The most reviews that the model learns from, and reads at a time.
_LEAST_RATED = 50
_MIDDLE = 0.125  # A predicted rating this share of the scale from its middle is neither positive nor negative.
_FAR = 0.6  # The share of the scale between the stars and the text at which they disagree.


def _predicted(tally: Tally, wanted: pa.Table) -> pa.Array:
    """Predictions for `wanted` (row, key), in its order; nulls if there are too few ratings to learn from."""
    known = tally.table(
        f"""FROM (SELECT row, key, rating::DOUBLE AS rating FROM {tally.members()} WHERE rating NOT NULL
        ORDER BY hash(row), row LIMIT {SAMPLE}) ORDER BY row"""
    )
    if len(known["key"].unique()) < _LEAST_RATED or len(known["rating"].unique()) < 2 or not len(wanted):
        return pa.nulls(len(wanted), pa.float64())
    from opinery.summary.predictor import Predictor, signals

    with threadpool_limits(1):  # Sums over threads would differ in their last digits from one machine to the next.
        learned = signals(tally, known["row"])
        model = Predictor(learned, known["rating"].to_numpy(), known["key"].to_numpy())
        parts = (wanted.slice(start, SAMPLE) for start in range(0, len(wanted), SAMPLE))
        guesses = [
            model.predict(
                learned if part["row"].equals(known["row"]) else signals(tally, part["row"]), part["key"].to_numpy()
            )
            for part in parts
        ]
    return pa.array(np.concatenate(guesses))


def _rate(tally: Tally, reviews: str) -> str:
    """SQL for the rows of `ratings`, for the `reviews` (row, key) alone."""
    wanted = tally.table(f"SELECT row, key FROM ({reviews}) ORDER BY row")
    tally.add("predictions", wanted.append_column("predicted", _predicted(tally, wanted)))
    return f"""
        WITH leans AS (
            SELECT row, sum(strength * CASE polarity WHEN 'positive' THEN 1 WHEN 'negative' THEN -1 ELSE 0 END) AS lean
            FROM said SEMI JOIN predictions USING (row) GROUP BY row),
        scale AS (SELECT least(min(rating), 1) AS bottom, greatest(max(rating), $scale::DOUBLE) - bottom AS span FROM reviews)
        SELECT row, review_id, product, rating, predicted, coalesce(rating, predicted) AS filled,
            CASE coalesce(sign(trunc(((predicted - bottom) / span - 0.5) / {_MIDDLE})), sign(lean))
                WHEN 1 THEN 'positive' WHEN -1 THEN 'negative' WHEN 0 THEN 'neutral' END AS polarity,
            coalesce(abs(predicted - rating) >= {_FAR} * span AND sign(lean) = sign(predicted - rating), false) AS disagrees
        FROM predictions JOIN reviews USING (row) LEFT JOIN leans USING (row), scale"""


def ratings(run: Run | Tally) -> pa.Table:
    """A row per analysed review: its `predicted` rating, its `polarity`, and whether its text `disagrees` with its stars.

    `filled` is the rating, or else the prediction. Without ratings to learn from, polarity comes from the opinions.
    """
    tally = Tally.of(run)
    query = _rate(tally, "FROM reviews WHERE skipped IS NULL")
    return tally.table(f"{query} ORDER BY row", scale=tally.run.info.get("rating_scale"))


def rating_check(run: Run | Tally, examples: int = 6) -> pa.Table:
    """One row on how well text and stars agree, from at most `SAMPLE` rated reviews and as many unrated ones.

    `error` is the mean absolute error, and `blind_error` that of always guessing the median. `examples` are the reviews
    that disagree most, half from each direction. No row if there are too few ratings.
    """
    tally = Tally.of(run)
    sample = f"FROM {tally.members()} QUALIFY row_number() OVER (PARTITION BY rating IS NULL ORDER BY hash(row), row) <= {SAMPLE}"
    return tally.table(
        f"""WITH rated AS (SELECT * REPLACE (predicted::DECIMAL(15, 3) AS predicted, rating::DECIMAL(15, 3) AS rating)
            FROM ({_rate(tally, sample)})),
        starkest AS (
            FROM rated WHERE disagrees QUALIFY row_number() OVER (
                PARTITION BY predicted > rating ORDER BY abs(predicted - rating) DESC, row) <= $examples / 2)
        SELECT count(rating) AS rated, sum(abs(predicted - rating))::DOUBLE / count(rating) AS error,
            sum(abs(rating - (SELECT quantile_disc(rating, 0.5) FROM rated)))::DOUBLE / count(rating) AS blind_error,
            error < blind_error AS informative,
            count(*) FILTER (disagrees) AS disagree, count(*) - count(rating) AS unrated,
            (sum(predicted) FILTER (rating IS NULL))::DOUBLE / nullif(unrated, 0) AS unrated_mean,
            (SELECT coalesce(list({{review_id: r.review_id, product: r.product, rating: r.rating, date: date,
                predicted: predicted::DOUBLE, text: if(length(text) > 600, text[:600] || '…', text)
            }} ORDER BY r.rating, row), []) FROM starkest JOIN reviews r USING (row)) AS examples
        FROM rated HAVING count(predicted) > 0""",
        scale=tally.run.info.get("rating_scale"),
        examples=examples,
    )
