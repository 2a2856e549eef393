"""Compares products, or any other segments, feature by feature."""

import numpy as np
import pyarrow as pa

from opinery.io.run import Run
from opinery.summary.features import scores
from opinery.summary.stats import ENOUGH, differs, survives
from opinery.summary.tally import Groups, Tally


def comparison(run: Run | Tally, by: str = "product", groups: Groups = None) -> pa.Table:
    """A row per group and mentioned feature: its score, and the score of all `others` in the column.

    `difference` is "better" or "worse" only where it survives a correction for every test in the table.
    """
    tally = Tally.of(run)
    members = tally.members(by)
    table = tally.table(
        f"""WITH cells AS (
            SELECT *, (sum(positive) OVER feature - positive)::BIGINT AS other_positive,
                (sum(negative) OVER feature - negative)::BIGINT AS other_negative,
                sum(positive + negative - mixed) OVER feature - (positive + negative - mixed) >= {ENOUGH}
                    AND note IS NULL AS tested
            FROM ({scores(members)}) WHERE reviews > 0 WINDOW feature AS (PARTITION BY f))
        SELECT grp AS "group", * EXCLUDE (grp, f),
            round(other_positive / nullif(other_positive + other_negative, 0), 4) AS others
        FROM cells WHERE $groups IS NULL OR grp IN (SELECT unnest($groups::VARCHAR[])) ORDER BY grp, f""",
        groups=None if groups is None else list(groups),
    )
    working = ["positive", "negative", "other_positive", "other_negative"]
    tested = np.flatnonzero(table["tested"].to_numpy())
    good, bad, other_good, other_bad = (table[name].to_numpy()[tested] for name in working)
    difference = np.full(len(table), None, object)
    if len(tested):
        real = survives(differs(good, good + bad, other_good, other_good + other_bad))
        difference[tested[real]] = np.where(good * other_bad > other_good * bad, "better", "worse")[real]
    return table.drop_columns([*working[2:], "tested"]).append_column("difference", pa.array(difference, pa.string()))
