"""Label: one pre-filled review at a time. label.js holds the draft, and has it checked and drawn here."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Path, Query, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup
from pydantic import Field

from opinery.learn.choosing import UNSURE
from opinery.miner.labelling import Labelling, by_key
from opinery.records import Analysis
from opinery.report.rendering import highlighted, marks_of
from opinery.web.pages import Bench, page, render

router = APIRouter(include_in_schema=False)
_RECENT = 8


async def _labelling(request: Request) -> Labelling:
    return request.app.state.labelling  # type: ignore[no-any-return]


Desk = Annotated[Labelling, Depends(_labelling)]
Key = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Opinions = Annotated[list[dict[str, Any]], Body(max_length=2000)]
Version = Annotated[str, Body(embed=True)]


def _drawn(desk: Labelling, review: Analysis) -> dict[str, Any]:
    findings = desk.findings(review)
    marks = [mark for number, one in enumerate(review.opinions) for mark in marks_of(one, f"o{number}")]
    marks += [(one.span.start, one.span.end, "warned") for one in findings if one.span]
    # A browser drops these two while it parses, which would shift every offset after them.
    text = highlighted(review.text, marks).replace("\r", Markup("&#13;")).replace("\0", "\ufffd")
    return {"review": review, "text": text, "findings": findings, "unsure": UNSURE}


@router.get("/label")
def label(
    bench: Bench, desk: Desk, key: Key | None = None, skip: Annotated[tuple[Key, ...], Query()] = ()
) -> HTMLResponse:
    task, state = desk.next(skip) if key is None else desk.task(key), bench.files.state()
    labels = bench.files.labels(state)
    saved, known = by_key(labels), {None, *state.taxonomy.features}
    values: dict[str, Any] = {"task": task, "skip": skip, "saved": saved, "problems": labels.problems}
    values["stray"] = {key: one for key, one in saved.items() if not known >= {label.feature for label in one.opinions}}
    values |= {"recent": [*saved.items()][: -_RECENT - 1 : -1], "command": desk.command()}
    values |= {"paths": list(state.taxonomy.features), "scale": bench.run.info.get("rating_scale")}
    return page(bench, "label.html", 200, **values, **_drawn(desk, task.review) if task else {})


@router.post("/api/labels/{key}/check")
def check(
    desk: Desk, key: Annotated[Key, Path()], opinions: Opinions, place: Annotated[int | None, Body()] = None
) -> dict[str, str]:
    return {"html": render("draft.html", **_drawn(desk, desk.draft(key, opinions, place)))}


@router.post("/api/labels/{key}/save")
def save(desk: Desk, key: Annotated[Key, Path()], version: Version, opinions: Opinions) -> dict[str, str]:
    desk.save(key, version, opinions)
    return {}


@router.post("/api/labels/{key}/remove")
def remove(desk: Desk, key: Annotated[Key, Path()], version: Version) -> dict[str, str]:
    desk.save(key, version, None)
    return {}
