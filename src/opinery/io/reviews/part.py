"""One source of a review table: its rows, the columns chosen, and the text that they make."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from opinery.errors import OpineryError
from opinery.io.reviews import names
from opinery.io.reviews.columns import DETAIL_ROLES, choose_columns
from opinery.io.reviews.grid import is_missing
from opinery.io.reviews.options import ReadOptions
from opinery.io.reviews.sources import Source, name_of, open_grid
from opinery.io.reviews.spool import Spool, Store

_PLACEHOLDER = re.compile(
    r"[\s.]*(?:no (?:negative|positive|pro|con)s?|nothing|none|nil"
    r"|there are no comments available for this review"
    r"|nema(?:m? zamjerki)?|ni[šs]ta|(?:特に|とくに)?(?:なし|無し|ない|ありません))?[\s.!/。-]*",
    re.IGNORECASE,
)
_QUOTING_FIX = "put each review in double quotes, and double any quote inside it"


@contextmanager
def naming(source_name: str) -> Iterator[None]:
    """Put the source's name before any error raised in the block."""
    try:
        yield
    except OpineryError as error:
        raise OpineryError(f"{source_name}: {error}") from None


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    spool: Spool
    roles: dict[str, int]
    notes: list[str]

    @classmethod
    def read(cls, source: Source, options: ReadOptions, store: Store, details: bool) -> "Part":
        with naming(name_of(source)):
            with open_grid(source, options) as grid:
                spool = Spool(grid, store)
            if not spool.rows:
                return cls(name_of(source), spool, {}, ["it holds no reviews"])
            faults = [f"{count:,} ({why}; see {spool.first_broken[why]})" for why, count in spool.broken.items()]
            if spool.broken.total() == spool.rows:
                fix = "write one JSON object for each review" if "JSON" in faults[0] else _QUOTING_FIX
                raise OpineryError(f"none of its rows can be read: {faults[0]}; {fix}")
            roles = choose_columns(spool.columns, spool.samples, options, details)
        part = cls(name_of(source), spool, roles, [])
        chosen = ", ".join(f"{role} = {name!r}" for role, name in part.names.items())
        part.notes.extend([*grid.notes, f"columns: {chosen}", *(f"rows skipped: {fault}" for fault in faults)])
        if details:
            part.notes.extend(part._passed_over(options))
        return part

    @property
    def names(self) -> dict[str, str]:
        return {role: self.spool.columns[index] for role, index in self.roles.items()}

    def cell(self, cells: list[str], role: str) -> str:
        return cells[self.roles[role]] if role in self.roles else ""

    def text(self, cells: list[str]) -> str:
        """The title, a newline and the body. Pros and cons each add a line to the body."""
        body = self.cell(cells, "text")
        sides = ((side, self.cell(cells, side.lower())) for side in ("Pros", "Cons"))
        if lines := [
            f"{side}: {cell}" for side, cell in sides if not (is_missing(cell) or _PLACEHOLDER.fullmatch(cell))
        ]:
            body = "\n".join([body, *lines] if body.strip() else lines)
        title = self.cell(cells, "title")
        return f"{title}\n{body}" if title.strip() else body

    def _passed_over(self, options: ReadOptions) -> Iterator[str]:
        """A note for each column that is named like a rating or a date, but does not hold any."""
        for role in DETAIL_ROLES:
            if role not in self.roles and role not in options.named_columns:
                for index, (name, sample) in enumerate(zip(self.spool.columns, self.spool.samples, strict=False)):
                    if sample and role in names.ranks(name) and index not in self.roles.values():
                        yield f"{name!r} is not used as the {role}: it has cells such as {names.listed(sample[:2])}"
