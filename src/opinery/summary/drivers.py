"""Estimates the stars that go with each complaint, and from that what to fix first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from opinery.io.run import Run
from opinery.summary.stats import ENOUGH, Floats, survives
from opinery.summary.tally import Groups, Tally

MOST_REVIEWS = 100_000  # Beyond this the groups are sampled; the intervals are narrow by then.
MOST_FEATURES = 30
_LEAST_REVIEWS = 50
_SCHEMA = pa.schema(
    {"group": pa.string(), "feature": pa.string(), "complaints": pa.int64(), "rated": pa.int64()}
    | dict.fromkeys(("cost", "low", "high", "stake"), pa.float64())
    | {"significant": pa.bool_()}
)


def _distinct(gram: Floats) -> NDArray[np.bool_]:
    """Which columns the others do not spell out. Signs that always come together cannot be told apart."""
    return np.isclose(np.diag(np.linalg.pinv(gram, rcond=1e-10, hermitian=True) @ gram), 1)


def _fit(
    signs: Floats, stars: Floats, products: pa.ChunkedArray, praise: NDArray[np.bool_]
) -> tuple[Floats, Floats, int]:
    """Least squares within each product: the coefficients, their standard errors and the degrees of freedom."""
    _, product, sizes = np.unique(products.to_numpy(), return_inverse=True, return_counts=True)
    for column in (*signs.T, stars):
        column -= (np.bincount(product, column) / sizes)[product]
    # Where every review takes a side on a feature, its complaint can only be set against its praise.
    signs[:, praise & ~_distinct(signs.T @ signs)] = 0
    gram = signs.T @ signs
    inverse = np.linalg.pinv(gram, rcond=1e-10, hermitian=True)
    influence = signs @ inverse
    effects = influence.T @ stars
    residuals = stars - signs @ effects
    freedom = len(stars) - len(sizes) - signs.shape[1]
    leverage = np.einsum("ij,ij->i", influence, signs) + 1 / sizes[product]
    # Ratings are far from normal, so take the wider of the classical and the robust (HC3) errors.
    robust = np.einsum("ij,ij,i->j", influence, influence, (residuals / np.maximum(1 - leverage, 1e-3)) ** 2)
    classical = np.diag(inverse) * (residuals @ residuals) / max(freedom, 1)
    errors = np.sqrt(np.maximum(np.maximum(robust, classical), 1e-12))
    return effects, np.where(_distinct(gram), errors, np.nan), freedom


def _costs(reviews: pa.Table, names: list[str]) -> Iterator[tuple[dict[str, Any], float]]:
    """One group's rows, each with its p-value."""
    from scipy.special import stdtr, stdtrit

    bits = reviews["signs"].to_numpy()
    held = {bit: int(np.count_nonzero(bits >> bit & 1)) for bit in range(2 * len(names))}
    used = [bit for bit, count in held.items() if ENOUGH <= count <= len(bits) - ENOUGH]
    if not used or len(bits) < _LEAST_REVIEWS:
        return
    signs = np.empty((len(bits), len(used)), order="F")
    for column, bit in zip(signs.T, used, strict=True):
        column[:] = bits >> bit & 1
    effects, errors, freedom = _fit(
        signs, reviews["rating"].to_numpy().copy(), reviews["product"], np.array(used) % 2 == 1
    )
    for bit, effect, error in zip(used, effects, errors, strict=True):
        if bit % 2 == 0 and freedom >= ENOUGH and not np.isnan(error):
            margin = stdtrit(freedom, 0.975) * error
            stars = {"cost": -effect, "low": -effect - margin, "high": -effect + margin}
            stars["stake"] = -effect * held[bit] / len(bits)
            row = {"feature": names[bit // 2], "complaints": held[bit], "rated": len(bits)}
            yield (
                row | {name: round(value, 4) for name, value in stars.items()},
                2 * stdtr(freedom, -abs(effect) / error),
            )


def _drivers(tally: Tally, members: str) -> pa.Table:
    chosen = f"""SELECT f, feature, row_number() OVER (ORDER BY count(*) DESC, f) - 1 AS place
        FROM mentions JOIN features USING (f) WHERE depth = 1
        GROUP BY f, feature ORDER BY place LIMIT {MOST_FEATURES}"""
    names = tally.table(chosen)["feature"].to_pylist()
    # Two bits for each feature say whether the review complains about it and whether it praises it.
    reviews = tally.table(
        f"""WITH sample AS (
            SELECT grp, row, rating FROM {members} WHERE rating NOT NULL
            QUALIFY row_number() OVER (PARTITION BY grp ORDER BY hash(row), row) <= {MOST_REVIEWS}),
        signs AS (
            SELECT row, bit_or((complains::BIGINT + 2 * praises::BIGINT) << 2 * place) AS signs
            FROM mentions JOIN ({chosen}) USING (f) SEMI JOIN sample USING (row) GROUP BY row)
        SELECT grp, sample.rating::DOUBLE AS rating, hash(product) AS product, coalesce(signs, 0) AS signs
        FROM sample JOIN reviews USING (row) LEFT JOIN signs USING (row) ORDER BY grp, row"""
    )
    found, start = [], 0
    with threadpool_limits(1):  # Sums over threads would differ in their last digits from one machine to the next.
        for group in reviews["grp"].value_counts().to_pylist():
            part = reviews.slice(start, group["counts"])
            found += [(row | {"group": group["values"]}, p) for row, p in _costs(part, names)]
            start += len(part)
    real = survives([p for _, p in found])
    rows = [
        row | {"significant": bool(passed and row["cost"] > 0)} for (row, _), passed in zip(found, real, strict=True)
    ]
    return pa.Table.from_pylist(sorted(rows, key=lambda row: (row["group"], -row["cost"])), _SCHEMA)


def drivers(run: Run | Tally, by: str | None = None, groups: Groups = None) -> pa.Table:
    """For each top-level feature, how many stars lower (`cost`) the reviews that complain about it are.

    The comparison is with reviews of the same product that otherwise praise and fault the same features. It is an
    association, and `significant` only where it survives a correction for every test in the table. `stake` is the cost
    times the share of rated reviews that complain.
    """
    tally = Tally.of(run)
    members = tally.members(by, groups)
    return tally.once(("drivers", members), lambda: _drivers(tally, members))


def priorities(run: Run | Tally, by: str | None = None, groups: Groups = None, use_ratings: bool = True) -> pa.Table:
    """The top-level features with complaints, in the order in which to fix them.

    First come the significant drivers, by `stake`. The rest follow by
    `weight`: the complaining reviews, each weighted by how strongly it is worded.
    """
    tally = Tally.of(run)
    members = tally.members(by, groups)
    tally.add("driven", drivers(tally, by, groups) if use_ratings else _SCHEMA.empty_table())
    return tally.table(
        f"""WITH faults AS (
            SELECT grp AS "group", feature, f, count(*) AS negative, sum(severity)::DOUBLE AS weight
            FROM mentions JOIN {members} USING (row) JOIN features USING (f)
            WHERE complains AND depth = 1 GROUP BY ALL)
        SELECT "group", feature, negative, negative / total AS share, weight, cost, stake
        FROM faults JOIN (SELECT grp AS "group", count(*) AS total FROM {members} GROUP BY grp) USING ("group")
        LEFT JOIN (FROM driven WHERE significant) USING ("group", feature)
        ORDER BY "group", stake DESC NULLS LAST, weight DESC, f"""
    )
