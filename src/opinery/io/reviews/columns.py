"""Choose the column for each role, by its name and its cells."""

import re
from collections.abc import Callable, Sequence
from statistics import fmean

from opinery.errors import OpineryError
from opinery.io.reviews import names
from opinery.io.reviews.dates import read_date
from opinery.io.reviews.grid import is_missing, is_numeric
from opinery.io.reviews.options import ReadOptions
from opinery.io.reviews.ratings import read_rating

DETAIL_ROLES = ("product", "rating", "date")
_ROLES = ("text", "pros", "cons", "title", "id", *DETAIL_ROLES)
_FLAG = re.compile(r"true|false|yes|no|y|n|(?:not ?|un|trip )?verified(?: \w+)?|https?://\S+", re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\s\u3040-\u30ff\u4e00-\u9fff]+")


def choose_columns(columns: list[str], samples: list[list[str]], options: ReadOptions, details: bool) -> dict[str, int]:
    """Each role's position among `columns`. `samples` holds some filled cells of each column."""
    given = {role: name for role, name in options.named_columns.items() if details or role not in DETAIL_ROLES}
    chosen = {role: _named(role, name, columns) for role, name in given.items() if name}

    def candidates(role: str) -> list[int]:
        ranked = [(names.ranks(name).get(role), index) for index, name in enumerate(columns)]
        free = sorted((rank, index) for rank, index in ranked if rank is not None and index not in chosen.values())
        return [index for _, index in free if samples[index] and _suits(role, samples[index])]

    if "text" not in chosen:
        chosen |= {role: found[0] for role in ("pros", "cons") if (found := candidates(role))}
        others = [index for index in range(len(columns)) if index not in chosen.values()]
        if (named := candidates("text")) or not chosen.keys() & {"pros", "cons"}:
            chosen["text"] = _text_column(named, others, columns, samples)
    for role in ("title", "id", *(DETAIL_ROLES if details else ())):
        if role not in given and (found := candidates(role)):
            chosen[role] = found[0]
    return {role: chosen[role] for role in _ROLES if role in chosen}


def _named(role: str, name: str, columns: list[str]) -> int:
    if (index := names.position(name, columns)) is None:
        raise OpineryError(f"it has no column {name!r}; give --{role} one of {names.listed(filter(None, columns))}")
    return index


def _text_column(named: list[int], free: list[int], columns: list[str], samples: list[list[str]]) -> int:
    found = _text_candidates(named, free, columns, samples)
    if len(found) > 1:
        rivals = names.listed(columns[index] for index in sorted(found))
        raise OpineryError(f"the columns {rivals} could each be the review text; choose one with --text NAME")
    if not found:
        shown = names.listed(filter(None, columns))
        raise OpineryError(f"no column of review text found among {shown}; name it with --text NAME")
    return found[0]


def _text_candidates(named: list[int], free: list[int], columns: list[str], samples: list[list[str]]) -> list[int]:
    """The `free` columns that could hold the reviews. `named` are those whose name says so, and that hold words."""
    if len(columns) == 1 and ("text" in names.ranks(columns[0]) or _suits("text", samples[0])):
        return free
    words = {index: fmean([len(_WORD.findall(cell)) for cell in samples[index]] or [0]) for index in free}
    clearly_named = [index for index in free if names.ranks(columns[index]).get("text") == 0]
    if clear := [index for index in named if index in clearly_named and words[index] >= 2]:
        return clear
    unknown = [index for index in free if not names.ranks(columns[index]) and not names.is_private(columns[index])]
    if named:
        # A vague name ("description"), or single words that may be labels: any long prose is a rival.
        return named + [index for index in unknown if words[index] >= 6]
    prose = [index for index in unknown if words[index] >= 3 and _suits("text", samples[index])]
    return [index for index in clearly_named if not samples[index]][:1] or prose


def _suits(role: str, sample: Sequence[str]) -> bool:
    """Whether at least half of the cells are what the role needs: `VerifiedReview` may be a flag, `Time` a clock."""
    if role in ("id", "product"):
        return True
    tests: dict[str, Callable[[str], object]] = {"rating": read_rating, "date": lambda cell: any(read_date(cell))}
    test = tests.get(role, lambda cell: not is_numeric(cell) and not _FLAG.fullmatch(cell))
    cells = [cell for cell in sample if role not in tests or not is_missing(cell)]
    return 2 * sum(bool(test(cell)) for cell in cells) >= max(len(cells), 1)
