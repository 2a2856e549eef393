"""Says how much there is, and accounts for every review and opinion that the counts leave out."""

import pyarrow as pa

from opinery.io.run import Run
from opinery.summary.tally import ROOT, UNPLACED, Groups, Tally


def overview(run: Run | Tally, by: str | None = None, groups: Groups = None) -> pa.Table:
    """A row per group, largest first: its reviews, dates and mean rating, and how many reviews take which side.

    `recommend` and `reject` count the reviews with a verdict on the product as a whole.
    """
    tally = Tally.of(run)
    tally.once(
        "sides",
        lambda: tally.execute(
            f"""CREATE TEMP TABLE sides AS
            SELECT row, bool_or(polarity = 'positive') AS praises, bool_or(polarity = 'negative') AS complains,
                bool_or(polarity = 'positive' AND own = {ROOT}) AS recommends,
                bool_or(polarity = 'negative' AND own = {ROOT}) AS rejects
            FROM said GROUP BY row"""
        ),
    )
    return tally.table(
        f"""SELECT grp AS "group", count(*) AS reviews, count(rating) AS rated,
            sum(rating)::DOUBLE / count(rating) AS rating,
            min(date) AS first, max(date) AS last,
            count(*) FILTER (praises AND NOT complains) AS praise_only,
            count(*) FILTER (praises AND complains) AS mixed,
            count(*) FILTER (complains AND NOT praises) AS complaints_only,
            count(*) FILTER (NOT coalesce(praises OR complains, false)) AS neither,
            count(*) FILTER (recommends) AS recommend, count(*) FILTER (rejects) AS reject
        FROM {tally.members(by, groups)} LEFT JOIN sides USING (row) GROUP BY grp ORDER BY reviews DESC, grp"""
    )


def accounts(run: Run | Tally) -> pa.Table:
    """One row of totals that add up to the rows of reviews.parquet and of opinions.parquet.

    `reviews` = `counted` + `copies` + `skipped`, where `copies` are the repeats of long texts. `short_repeats` are
    among the counted. `opinions` = `placed` + `unplaced` + `other_products` + `in_copies`.
    """
    tally = Tally.of(run)
    members = tally.members()
    return tally.table(
        f"""SELECT reviews, counted, reviews - skipped - counted AS copies, skipped, short_repeats,
            opinions, placed, unplaced, other_products, opinions - placed - unplaced - other_products AS in_copies
        FROM (SELECT count(*) AS reviews, count(skipped) AS skipped FROM reviews),
            (SELECT count(*) AS counted, count(*) - count(DISTINCT key) AS short_repeats FROM {members}),
            (SELECT count(*) AS opinions, count(*) FILTER (subject <> 'this') AS other_products FROM opinions),
            (SELECT count(*) FILTER (own <> {UNPLACED}) AS placed, count(*) FILTER (own = {UNPLACED}) AS unplaced
             FROM said JOIN {members} USING (row))"""
    )


def skipped(run: Run | Tally) -> pa.Table:
    """How many reviews were not analysed for each reason, with the ids of the first few."""
    return Tally.of(run).table(
        """SELECT skipped AS reason, count(*) AS reviews, min_by(review_id, row, 3) AS examples
        FROM reviews WHERE skipped NOT NULL GROUP BY skipped ORDER BY reviews DESC, reason"""
    )
