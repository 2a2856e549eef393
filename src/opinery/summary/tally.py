"""Decides which reviews and opinions count, and holds them as the tables that every summary queries."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from opinery.errors import OpineryError
from opinery.io.run import Run
from opinery.records import PATH_SEPARATOR

ALL = ""  # The group that holds every review.
ROOT, UNPLACED = 0, -1  # Features are numbered in the taxonomy's order.
# Many people write "Good product". Nobody writes the same 100 characters by chance, so such a text counts once.
LONG_TEXT = 100
MEMORY_MB = 220  # For DuckDB. The word vectors and the libraries beside it take more than as much again.

_LENGTH = "(length(text) * if(language = 'ja', 2, 1))::INT"  # Japanese says as much in half the characters.
_ROLES = {"product": "nullif(product, '')", "rating": "format('{:g}', rating)", "language": "language"}

Groups = Sequence[str] | None
T = TypeVar("T")

# Strengths and ratings are decimals, as a sum of floats would depend on how the threads shared the work.
_SAID = f"""
    CREATE TEMP VIEW said AS
    SELECT *, strength * CASE polarity WHEN 'positive' THEN 1 WHEN 'negative' THEN -1 ELSE 0 END AS lean FROM (
        SELECT opinions.* REPLACE (coalesce(strength, 0.5)::DECIMAL(4, 3) AS strength), coalesce(f, {UNPLACED}) AS own
        FROM opinions LEFT JOIN features USING (feature) WHERE subject = 'this')"""
_MENTIONS = """
    CREATE TEMP TABLE mentions AS
    SELECT row, f, bool_or(polarity = 'positive') AS praises, bool_or(polarity = 'negative') AS complains,
        max(strength) FILTER (polarity = 'negative') AS severity
    FROM said JOIN lineage USING (own) GROUP BY row, f"""


class Tally:
    """A connection to one run, with these tables beside `reviews` and `opinions`:

    - `features(f, feature, depth)`, and `lineage(own, f)`, which pairs each feature with itself and its ancestors;
    - `said`: the opinions about this product, each with the number of its `own` feature and its signed `lean`;
    - `mentions(row, f, praises, complains, severity)`: a row per review and feature, rolled up the tree.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self._connection = run.connect()
        self._made: dict[Hashable, Any] = {}
        numbers = {path: number for number, path in enumerate(run.taxonomy.features)}
        steps = [path.split(PATH_SEPARATOR) for path in numbers]
        depths = [len(names) - 1 for names in steps]
        self.add(
            "features",
            pa.table({"f": pa.array(numbers.values(), pa.int16()), "feature": list(numbers), "depth": depths}),
        )
        lineage = [
            {"own": own, "f": numbers[PATH_SEPARATOR.join(names[: depth + 1])]}
            for own, names in enumerate(steps)
            for depth in range(len(names))
        ]
        self.add("lineage", pa.Table.from_pylist(lineage, pa.schema({"own": pa.int16(), "f": pa.int16()})))
        self.execute(f"SET memory_limit = '{MEMORY_MB}MB'")
        self.execute(_SAID)
        self.execute(_MENTIONS)

    @classmethod
    def of(cls, run: Run | Tally) -> Tally:
        return run if isinstance(run, Tally) else cls(run)

    def close(self) -> None:
        self._connection.close()

    def add(self, name: str, table: pa.Table) -> None:
        """Let queries read `table` as `name`."""
        self._connection.register(name, table)

    def execute(self, sql: str, **parameters: object) -> None:
        self._retrying(lambda: self._connection.execute(sql, parameters))

    def query(self, sql: str, **parameters: object) -> duckdb.DuckDBPyRelation:
        return self._connection.sql(sql, params=parameters or None)

    def table(self, sql: str, **parameters: object) -> pa.Table:
        return self._retrying(lambda: self.query(sql, **parameters).to_arrow_table())

    def _retrying(self, query: Callable[[], T]) -> T:
        """DuckDB spills most of its work to disk, but not all. Going over the budget beats having no report."""
        try:
            return query()
        except duckdb.OutOfMemoryException:
            self._connection.execute(f"SET memory_limit = '{3 * MEMORY_MB}MB'; SET threads = 1")
            return query()

    def rows(self, sql: str, **parameters: object) -> list[dict[str, Any]]:
        return list(self.table(sql, **parameters).to_pylist())

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` returns, made only the first time that `key` is asked for."""
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]  # type: ignore[no-any-return]

    def _others(self) -> list[str]:
        query = "SELECT DISTINCT unnest(map_keys(extra)) AS name FROM reviews ORDER BY name"
        return self.once("columns", lambda: list(self.table(query)["name"].to_pylist()))

    def column(self, name: str) -> str:
        """The column that `name` stands for, in any case: product, rating, language, or another of the input's."""
        if name == "product" or name in self._others():
            return name
        [filled] = self.rows(f"SELECT {', '.join(f'count({role}) AS {role}' for role in _ROLES)} FROM reviews")
        headings = self.run.info.get("columns", {})
        known = {
            str(alias).casefold(): role for role in _ROLES if filled[role] for alias in (role, headings.get(role, role))
        }
        known |= {other.casefold(): other for other in self._others()}
        if name.casefold() not in known:
            choices = ", ".join(map(repr, sorted(set(known.values()))))
            advice = f"Choose one of: {choices}." if choices else "These reviews have none to spare; leave out --by."
            raise OpineryError(f"There is no column {name!r} to group by. {advice}")
        return known[name.casefold()]

    def members(self, by: str | None = None, groups: Groups = None) -> str:
        """The name of a table `(grp, row, key, language, length, rating, date)` of the reviews in each group.

        Groups are the values of the column `by`, or just `groups` among them. With no `by` there is one, `ALL`.
        """
        column = None if by is None else self.column(by)
        whole = self.once(("members", column), lambda: self._members(column))
        if groups is None:
            return whole
        chosen = f"SELECT * FROM {whole} WHERE grp IN (SELECT unnest($groups::VARCHAR[]))"
        return self.once(("members", column, tuple(groups)), lambda: self._keep(chosen, groups=list(groups)))

    def _members(self, column: str | None) -> str:
        parameters = {}
        if column is None:
            group = f"'{ALL}'"
        elif column == "product" or column not in self._others():
            group = _ROLES[column]
        else:
            group, parameters = "nullif(trim(extra[$column::VARCHAR]), '')", {"column": column}
        return self._keep(
            f"""WITH analysed AS (
                SELECT {group} AS grp, row, key, coalesce(language, 'en') AS language, {_LENGTH} AS length,
                    rating::DECIMAL(15, 3) AS rating, date
                FROM reviews WHERE skipped IS NULL)
            SELECT * FROM analysed WHERE grp NOT NULL
            QUALIFY length < {LONG_TEXT} OR row = min(row) OVER (PARTITION BY grp, key)""",
            **parameters,
        )

    def _keep(self, sql: str, **parameters: object) -> str:
        name = f"members_{len(self._made)}"
        self.execute(f"CREATE TEMP TABLE {name} AS {sql}", **parameters)
        return name
