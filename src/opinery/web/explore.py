"""Explore: the reviews that match a filter, and the report on them."""

import datetime
import re
from dataclasses import asdict, fields
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, FiniteFloat, model_validator

from opinery.miner.snapshot import Snapshot
from opinery.records import PATH_SEPARATOR, Analysis, Polarity
from opinery.report.rendering import marks_of
from opinery.summary.search import Filter, Found, Order, Row
from opinery.web.pages import Bench, page

router = APIRouter(include_in_schema=False)
_LONGEST_SHOWN = 20_000  # Characters of a review.


class Asked(BaseModel):
    """The filter's form."""

    words: str = Field("", max_length=200)
    product: str | None = None
    feature: str | None = None
    polarity: Polarity | None = None
    min_rating: FiniteFloat | None = None
    max_rating: FiniteFloat | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    order: Order = "newest"
    page: int = Field(1, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value != ""}

    @property
    def filter(self) -> Filter:
        return Filter(**{field.name: getattr(self, field.name) for field in fields(Filter)})


def _form(snapshot: Snapshot, asked: Asked) -> dict[str, Any]:
    return {
        "asked": asked,
        "query": asdict(asked.filter),
        "paths": list(snapshot.run.taxonomy.features),
        "products": snapshot.products,
        "ranges": snapshot.ranges,
        "scale": snapshot.run.info.get("rating_scale"),
    }


def _by_mentions(features: list[Row]) -> list[Row]:
    """The mentioned features below the root, each branch with its most mentioned first."""
    ranks: dict[str, tuple[tuple[int, int], ...]] = {"": ()}
    for number, row in enumerate(features):
        ranks[row["feature"]] = (*ranks[row["feature"].rpartition(PATH_SEPARATOR)[0]], (-row["reviews"], number))
    return sorted((row for row in features[1:] if row["reviews"]), key=lambda row: ranks[row["feature"]])


def _shown(review: Analysis, found: Found, wanted: Filter) -> dict[str, Any]:
    """The text with its marks, and the opinions, each with whether the filter asks for it."""
    text = review.text[:_LONGEST_SHOWN]
    opinions = [(one, found.asks_for(one)) for one in review.opinions]
    marks = [
        mark for one, asked in opinions for mark in marks_of(one, "asked" if asked else "faint") if mark[1] <= len(text)
    ]
    if wanted.phrases:
        phrases = "|".join(map(re.escape, sorted(wanted.phrases, key=len, reverse=True)))
        marks += [(*match.span(), "found") for match in re.finditer(phrases, text, re.IGNORECASE)][:200]
    tags = {(one.feature, one.polarity, one.subject): asked for one, asked in opinions}
    return {"text": text, "marks": marks, "tags": tags, "language": review.language, "cut": text != review.text}


@router.get("/")
def reviews(bench: Bench, asked: Annotated[Asked, Query()]) -> HTMLResponse:
    snapshot = bench.snapshot(bench.files.state())
    found = snapshot.find(asked.filter, asked.page, asked.order)
    shown = [row | _shown(snapshot.run.analysis(row["row"]), found, asked.filter) for row in found.reviews]
    values = {"found": found, "shown": shown, "tree": _by_mentions(found.features)}
    values["skipped"] = snapshot.run.info["counts"]["skipped"]
    return page(bench, "reviews.html", 200, **values, **_form(snapshot, asked))


@router.get("/report")
def report(bench: Bench, asked: Annotated[Asked, Query()]) -> HTMLResponse:
    snapshot = bench.snapshot(bench.files.state())
    return page(bench, "live.html", 200, contents=snapshot.report(asked.filter), **_form(snapshot, asked))
