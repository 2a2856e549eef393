"""Chooses short, typical and varied quotes for each feature and theme."""

import datetime
from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from opinery.io.run import Run
from opinery.summary.excerpts import Excerpt, excerpt
from opinery.summary.tally import ROOT, UNPLACED, Groups, Tally
from opinery.summary.themes import PHRASE, STRONG, ranked

CONTEXT = 3000  # Characters of the review kept on each side of a quote.
_REVIEWS_AT_ONCE = 120_000
_EXCERPT = pa.schema(zip(Excerpt._fields, [pa.string()] * 3 + [pa.bool_()] * 2 + [pa.int64()] * 4, strict=True))
# The best example is surely extracted, in its theme's usual words, from a review of a few lines whose stars agree.
# It is not in the first words, which are mostly a title.
_FLAWS = """round(4 * (1 - confidence) + 1 - sqrt(coalesce(typical, 0)) + abs(ln((length + 1) / 160))
    + coalesce(abs(aspect_start - opinion_start) > 60, false)::INT + (holder <> 'writer')::INT
    + (opinion_start < if(language = 'ja', 8, 20))::INT
    + coalesce(CASE polarity WHEN 'positive' THEN rating < 0.5 * $scale ELSE rating > 0.7 * $scale END,
        false)::INT, 3)"""


def _chosen(tally: Tally, members: str) -> str:
    """SQL for the opinions to quote. A feature takes its themes' best in turn, so that its quotes are varied."""
    return f"""
        WITH wanted AS (
            SELECT f FROM features WHERE $features IS NULL OR feature IN (SELECT unnest($features::VARCHAR[]))
            UNION ALL SELECT {UNPLACED} WHERE $features IS NULL),
        holders AS (
            FROM (FROM lineage WHERE f <> {ROOT} OR own = {ROOT} UNION ALL SELECT {UNPLACED}, {UNPLACED})
            SEMI JOIN wanted USING (f)),
        leading_themes AS (
            SELECT grp, theme, reviews, plain,
                rank <= $themes OR (strength_rank <= $themes AND strength >= {STRONG}) AS listed
            FROM {ranked(tally, members)}
            WHERE rank <= greatest($themes, $per_feature) OR strength_rank <= $themes),
        -- An opinion without words of its own is quoted at its aspect, or else at the start of its review.
        located AS (
            SELECT * REPLACE (
                coalesce(opinion_start, aspect_start, 0) AS opinion_start,
                coalesce(opinion_end, aspect_end, 0) AS opinion_end,
                if(opinion_start IS NULL, NULL, aspect_start) AS aspect_start,
                if(opinion_start IS NULL, NULL, aspect_end) AS aspect_end)
            FROM said),
        best AS (
            SELECT grp, own, polarity, leading_themes.theme, reviews, plain, listed, unnest(min({{
                flaws: {_FLAWS}, "row": row, opinion_start: opinion_start, opinion_end: opinion_end,
                aspect_start: aspect_start, aspect_end: aspect_end, "key": key
            }}, 2 * greatest($per_feature, $per_theme)), recursive := true)
            FROM located JOIN {members} USING (row) LEFT JOIN phrases ON phrase = {PHRASE}
            LEFT JOIN leading_themes USING (grp, theme) SEMI JOIN holders USING (own)
            WHERE polarity <> 'neutral' AND ($since IS NULL OR date >= $since::DATE)
            GROUP BY grp, own, polarity, leading_themes.theme, reviews, plain, listed),
        turns AS (
            SELECT *, row_number() OVER (PARTITION BY grp, own, polarity, theme ORDER BY flaws, row) AS turn FROM (
                FROM best QUALIFY 1 = row_number() OVER (
                    PARTITION BY grp, own, polarity, theme, key ORDER BY flaws, row, opinion_start, aspect_start))),
        offered AS (
            SELECT *, (turn, coalesce(plain, true), -coalesce(reviews, 0), flaws, row, opinion_start, aspect_start, own)
                AS merit
            FROM turns JOIN holders USING (own)
            QUALIFY 1 = row_number() OVER (PARTITION BY grp, f, polarity, key ORDER BY merit))
        SELECT grp, f, polarity, NULL AS theme,
            row_number() OVER (PARTITION BY grp, f, polarity ORDER BY merit) AS rank,
            row, opinion_start, opinion_end, aspect_start, aspect_end
        FROM offered QUALIFY rank <= $per_feature
        UNION ALL
        SELECT grp, own, polarity, theme, turn, row, opinion_start, opinion_end, aspect_start, aspect_end
        FROM turns WHERE listed AND turn <= $per_theme AND reviews > 1 AND own IN (FROM wanted)"""


def quotes(
    run: Run | Tally,
    by: str | None = None,
    groups: Groups = None,
    *,
    per_feature: int = 5,
    per_theme: int = 3,
    themes: int = 10,
    features: Sequence[str] | None = None,
    since: datetime.date | None = None,
) -> pa.Table:
    """Quotes for each feature and polarity (`theme` is null), and for its top `themes` that have several reviews.

    A feature's quotes come from its whole branch; the root's are the overall verdicts. `before`, `quote` and `after`
    make up the review, without markup, and the offsets point into `quote`. `features` and `since` narrow the choice.
    """
    tally = Tally.of(run)
    parameters = {
        "scale": tally.run.info.get("rating_scale"),
        "features": None if features is None else list(features),
        "per_feature": max(1, per_feature),
        "per_theme": per_theme,
        "themes": themes,
        "since": since,
    }
    parts = (tally.table(_quoted(tally, members), **parameters) for members in _in_parts(tally, by, groups))
    return pa.concat_tables(map(_excerpted, parts))


def _in_parts(tally: Tally, by: str | None, groups: Groups) -> list[str]:
    """Tables of members, a few groups in each: DuckDB cannot spill the lists of best quotes that it keeps."""
    members = tally.members(by, groups)
    parts = tally.rows(
        f"""SELECT list(grp ORDER BY grp) AS groups FROM (
            SELECT grp, (sum(count(*)) OVER (ORDER BY grp) - count(*)) // {_REVIEWS_AT_ONCE} AS part
            FROM {members} GROUP BY grp)
        GROUP BY part ORDER BY part"""
    )
    return [tally.members(by, part["groups"]) for part in parts] if len(parts) > 1 else [members]


def _quoted(tally: Tally, members: str) -> str:
    """SQL for the chosen opinions, each with the text around it."""
    return f"""WITH chosen AS ({_chosen(tally, members)}),
        quoted AS (SELECT row, review_id, product, rating, date, language, text FROM reviews
            SEMI JOIN chosen USING (row))
        SELECT grp AS "group", feature, polarity, theme, rank, row, review_id, product, rating, date, language,
            greatest(0, opinion_start - {CONTEXT}) AS cut,
            if(cut > 0, '…', '') || text[cut + 1 : opinion_end + {CONTEXT}]
                || if(length(text) > opinion_end + {CONTEXT}, '…', '') AS text,
            [opinion_start, opinion_end, aspect_start, aspect_end] AS edges
        FROM chosen JOIN quoted USING (row) LEFT JOIN features USING (f)
        ORDER BY grp, features.f NULLS LAST, polarity, theme NULLS FIRST, rank"""


def _excerpted(table: pa.Table) -> pa.Table:
    """Swaps each row's text for an excerpt, and moves those that read best to the front of their lists."""
    cut_once = cache(excerpt)
    excerpts = []
    for row in table.select(["cut", "text", "edges"]).to_pylist():
        shift = max(0, row["cut"] - 1)  # The mark of a cut takes one place.
        start, end, *aspect = (edge - shift for edge in row["edges"] if edge is not None)
        near = aspect and aspect[0] >= 0 and aspect[1] <= len(row["text"])
        excerpts.append(cut_once(row["text"], (start, end), (aspect[0], aspect[1]) if near else None))
    parts = pa.Table.from_pylist([one._asdict() for one in excerpts], _EXCERPT)
    table = table.drop_columns(["cut", "text", "edges"])
    table = pa.table([*table.columns, *parts.columns], [*table.column_names, *parts.column_names])
    lists = np.cumsum(table["rank"].to_numpy() == 1)
    order = np.lexsort((np.array([one.flaws for one in excerpts]), lists))
    return table.take(order).set_column(table.column_names.index("rank"), "rank", table["rank"])
