"""Counts praise and complaints for each feature, rolled up the taxonomy (Cruz et al. 2013)."""

import pyarrow as pa

from opinery.io.run import Run
from opinery.summary.stats import ENOUGH, wilson
from opinery.summary.tally import Groups, Tally

NOT_MENTIONED, TOO_FEW = "not mentioned", "too few to say"


def scores(members: str) -> str:
    """SQL for a row per group and feature.

    A review that both praises and faults a feature stands on both sides of the score, but once in the interval's size.
    """
    return f"""
        WITH counts AS (
            SELECT grp, f, count(*) AS reviews, count(*) FILTER (praises) AS positive,
                count(*) FILTER (complains) AS negative, count(*) FILTER (praises AND complains) AS mixed
            FROM mentions JOIN {members} USING (row) GROUP BY grp, f),
        shares AS (
            SELECT *, positive / nullif(positive + negative, 0) AS share,
                nullif(positive + negative - mixed, 0) AS sided
            FROM counts)
        SELECT grp, f, depth, feature, coalesce(reviews, 0) AS reviews, coalesce(positive, 0) AS positive,
            coalesce(negative, 0) AS negative, round(share, 4) AS score, {wilson("share", "sided")},
            coalesce(mixed, 0) AS mixed, total,
            CASE WHEN reviews IS NULL THEN '{NOT_MENTIONED}'
                WHEN coalesce(sided, 0) < {ENOUGH} THEN '{TOO_FEW}' END AS note
        FROM (SELECT grp, count(*) AS total FROM {members} GROUP BY grp) CROSS JOIN features
        LEFT JOIN shares USING (grp, f)"""


def feature_batches(tally: Tally) -> pa.RecordBatchReader:
    """The rows of `features`, streamed: with many products they are many."""
    both = f"({scores(tally.members())}) UNION ALL ({scores(tally.members('product'))})"
    query = f"SELECT grp AS product, * EXCLUDE (grp, f, depth) FROM ({both}) ORDER BY grp, f"
    return tally.query(query).to_arrow_reader(50_000)


def features(run: Run | Tally) -> pa.Table:
    """The rows of summary.csv: one per product and feature, with an empty `product` for all products."""
    return feature_batches(Tally.of(run)).read_all()


def features_by(run: Run | Tally, by: str | None = None, groups: Groups = None) -> pa.Table:
    """As `features`, for the groups of any column, and with each feature's `depth`."""
    tally = Tally.of(run)
    return tally.table(
        f'SELECT grp AS "group", * EXCLUDE (grp, f) FROM ({scores(tally.members(by, groups))}) ORDER BY grp, f'
    )
