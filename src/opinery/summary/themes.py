"""Counts what is said within each feature, ranked by count and, as in OPINE, by strength."""

from itertools import groupby

import pyarrow as pa

from opinery.io.run import Run
from opinery.summary.tally import UNPLACED, Groups, Tally

MOST_WORDINGS = 30_000  # Rarer wordings than these still count for their feature, but join no theme.
STRONG = 0.65  # The mean strength from which a theme is worth showing for its wording alone.
_LEAST_FOR_STRENGTH = 3
PHRASE = "hash(own, polarity, lower(aspect), lower(opinion))"
_THEMES = pa.schema(
    {"theme": pa.int64(), "own": pa.int64(), "plain": pa.bool_()}
    | dict.fromkeys(("polarity", "aspect", "says"), pa.string())
)
_PHRASES = pa.schema({"phrase": pa.uint64(), "theme": pa.int64(), "typical": pa.float64()})


def _find(tally: Tally) -> None:
    from opinery.summary.wordings import Wording, group  # Loads the lemmatiser and the word vectors.

    rows = tally.rows(
        f"""WITH common AS (
            SELECT own, polarity, {PHRASE} AS phrase, coalesce(lower(aspect), '') AS aspect_words,
                coalesce(lower(opinion), '') AS opinion_words,
                2 * count(*) FILTER (negated) > count(*) AS negated, count(*) AS uses, min(language) AS language
            FROM said JOIN {tally.members()} USING (row) WHERE polarity <> 'neutral'
            GROUP BY ALL ORDER BY uses DESC, phrase LIMIT {MOST_WORDINGS})
        SELECT * FROM common ORDER BY own, polarity, uses DESC, aspect_words, opinion_words, phrase"""
    )
    root, features = tally.run.taxonomy.root, list(tally.run.taxonomy.features.values())
    themes: list[dict[str, object]] = []
    phrases = []
    for (own, polarity), same in groupby(rows, lambda row: (row["own"], row["polarity"])):
        wordings = [Wording(*list(row.values())[2:]) for row in same]
        names = [root.name, *root.words, *([] if own == UNPLACED else [features[own].name])]
        for theme in group(wordings, names, by_aspect=own == UNPLACED):
            number, most = len(themes), theme.wordings[0].uses
            themes.append(
                {
                    "theme": number,
                    "own": own,
                    "polarity": polarity,
                    "aspect": theme.aspect,
                    "says": theme.says,
                    "plain": theme.plain,
                }
            )
            phrases += [{"phrase": one.phrase, "theme": number, "typical": one.uses / most} for one in theme.wordings]
    tally.add("themes", pa.Table.from_pylist(themes, _THEMES))
    tally.add("phrases", pa.Table.from_pylist(phrases, _PHRASES))
    # Narrow and without strings, as every later query joins it. A review says a theme once.
    tally.execute(
        f"""CREATE TEMP TABLE sayings AS
        SELECT row, theme::INT AS theme, max(strength) AS strength
        FROM said JOIN phrases ON phrase = {PHRASE} GROUP BY ALL"""
    )


def ranked(tally: Tally, members: str) -> str:
    """The name of a table with a row per group and theme, ranked among the themes of its feature and polarity.

    It also makes `phrases(phrase, theme, typical)`, which gives the theme of each `PHRASE`.
    """
    name = f"themes_of_{members}"
    query = f"""CREATE TEMP TABLE {name} AS
        WITH counts AS (
            SELECT grp, theme, count(*) AS reviews, round(sum(strength)::DOUBLE / count(*), 3) AS strength
            FROM sayings JOIN {members} USING (row) GROUP BY ALL),
        sized AS (
            SELECT *, sum(reviews) OVER (PARTITION BY grp, own, polarity) AS all_reviews,
                reviews >= greatest({_LEAST_FOR_STRENGTH}, all_reviews / 200) AS common
            FROM counts JOIN themes USING (theme))
        SELECT *, row_number() OVER (side ORDER BY reviews DESC, strength DESC, theme) AS rank,
            row_number() OVER (side ORDER BY common DESC, strength DESC, reviews DESC, theme) AS strength_rank
        FROM sized WINDOW side AS (PARTITION BY grp, own, polarity)"""
    tally.once("themes", lambda: _find(tally))
    tally.once(name, lambda: tally.execute(query))
    return name


def themes(run: Run | Tally, by: str | None = None, groups: Groups = None, top: int = 10) -> pa.Table:
    """Similar opinions, grouped and counted in reviews: for each feature and polarity, the `top` by either rank.

    A theme belongs to one `feature` (null if unplaced) and is not rolled up. It `says` something about an `aspect`, or
    about the feature itself if that is null. A `plain` theme gives no reason: "good", "terrible".
    """
    tally = Tally.of(run)
    return tally.table(
        f"""SELECT grp AS "group", feature, polarity, theme, aspect, says, plain, reviews, strength, rank, strength_rank
        FROM {ranked(tally, tally.members(by, groups))} LEFT JOIN features ON f = own
        WHERE least(rank, strength_rank) <= $top ORDER BY grp, f NULLS LAST, polarity, rank""",
        top=top,
    )
