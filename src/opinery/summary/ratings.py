"""Gives each review a polarity and a predicted rating, and finds those whose text and stars disagree."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from opinery.io.run import Run
from opinery.summary.tally import Tally

SAMPLE, _MOST_CHARACTERS = 20_000, 4_000_000  # The most that the model learns from, which bounds its memory.
_LEAST_RATED = 50
_LEAST_CORRELATION = 0.3  # Of predictions and ratings, for the text to say anything about them.
_EXAMPLE = 300  # Characters.
_MIDDLE = 0.125  # A predicted rating this share of the scale from its middle is neither positive nor negative.
_FAR = 0.6  # The share of the scale between the stars and the text at which they disagree.


def _predicted(tally: Tally, wanted: pa.Table) -> tuple[pa.Array, pa.Array]:
    """The expected ratings of `wanted` (row, key), and the nearest that people give. Null if too few are rated."""
    known = tally.table(
        f"""FROM (
            SELECT row, key, length, rating::DOUBLE AS rating FROM {tally.members()} WHERE rating NOT NULL
            ORDER BY hash(row), row LIMIT {SAMPLE})
        QUALIFY sum(least(length, 2000)) OVER (ORDER BY hash(row), row) <= {_MOST_CHARACTERS} ORDER BY row"""
    )
    if len(known["key"].unique()) < _LEAST_RATED or len(known["rating"].unique()) < 2 or not len(wanted):
        return pa.nulls(len(wanted), pa.float64()), pa.nulls(len(wanted), pa.float64())
    from opinery.summary.predictor import BATCH, Predictor, signals

    with threadpool_limits(1):  # Sums over threads would differ in their last digits from one machine to the next.
        learned = signals(tally, known["row"])
        model = Predictor(learned, known["rating"].to_numpy(), known["key"].to_numpy())
        if wanted["row"].equals(known["row"]):
            guesses = [model.predict(learned, known["key"].to_numpy())]
        else:
            parts = (wanted.slice(start, BATCH) for start in range(0, len(wanted), BATCH))
            guesses = [model.predict(signals(tally, part["row"]), part["key"].to_numpy()) for part in parts]
    expected, predicted = np.hstack(guesses)
    return pa.array(expected), pa.array(predicted)


def _rate(tally: Tally, reviews: str) -> str:
    """SQL for the rows of `ratings`, for the `reviews` (row, key) alone."""
    wanted = tally.table(f"SELECT row, key FROM ({reviews}) ORDER BY row")
    expected, predicted = _predicted(tally, wanted)
    tally.add("predictions", pa.table({"row": wanted["row"], "expected": expected, "predicted": predicted}))
    return f"""
        WITH leans AS (
            SELECT row, sum(lean) AS lean FROM said SEMI JOIN predictions USING (row) GROUP BY row),
        scale AS (SELECT least(min(rating), 1) AS bottom, greatest(max(rating), $scale::DOUBLE) - bottom
            AS span FROM reviews)
        SELECT row, review_id, product, rating, expected, predicted, coalesce(rating, predicted) AS filled,
            CASE coalesce(sign(trunc(((expected - bottom) / span - 0.5) / {_MIDDLE})), sign(lean))
                WHEN 1 THEN 'positive' WHEN -1 THEN 'negative' WHEN 0 THEN 'neutral' END AS polarity,
            coalesce(abs(expected - rating) >= {_FAR} * span
                AND sign(lean) = sign(expected - rating), false) AS disagrees
        FROM predictions JOIN reviews USING (row) LEFT JOIN leans USING (row), scale"""


def ratings(run: Run | Tally) -> pa.Table:
    """A row per review: its `predicted` rating and `polarity`, and whether its text `disagrees` with its stars.

    `expected` is the prediction before it is rounded to a rating that people give. `filled` is the rating, or else
    the prediction. Without ratings to learn from, polarity comes from the opinions.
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
    sample = f"""FROM {tally.members()}
        QUALIFY row_number() OVER (PARTITION BY rating IS NULL ORDER BY hash(row), row) <= {SAMPLE}"""
    return tally.table(
        f"""WITH rated AS (
            SELECT row, disagrees, length, members.rating,
                expected::DECIMAL(15, 3) AS expected, predicted::DECIMAL(15, 3) AS predicted
            FROM ({_rate(tally, sample)}) JOIN {tally.members()} members USING (row)),
        starkest AS (
            FROM rated WHERE disagrees QUALIFY row_number() OVER (
                PARTITION BY expected > rating
                    ORDER BY length > {_EXAMPLE}, abs(expected - rating) DESC, row) <= $examples / 2)
        SELECT count(rating) AS rated, sum(abs(predicted - rating))::DOUBLE / count(rating) AS error,
            sum(abs(rating - (SELECT quantile_disc(rating, 0.5) FROM rated)))::DOUBLE / count(rating) AS blind_error,
            coalesce(round(corr(expected, rating), 3) BETWEEN {_LEAST_CORRELATION} AND 1, false) AS informative,
            count(*) FILTER (disagrees) AS disagree, count(*) - count(rating) AS unrated,
            (sum(expected) FILTER (rating IS NULL))::DOUBLE / nullif(unrated, 0) AS unrated_mean,
            (SELECT coalesce(list({{review_id: r.review_id, product: r.product, rating: r.rating, date: date,
                language: language,
                predicted: predicted::DOUBLE, text: if(length(text) > {_EXAMPLE}, text[:{_EXAMPLE}] || '…', text)
            }} ORDER BY r.rating, row), []) FROM starkest JOIN reviews r USING (row)) AS examples
        FROM rated HAVING count(predicted) > 0""",
        scale=tally.run.info.get("rating_scale"),
        examples=examples,
    )
