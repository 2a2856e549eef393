"""Taxonomy: the tree with its counts, its edits, suggested words, and the unplaced opinions."""

from typing import Annotated

from fastapi import APIRouter, Body, Query
from fastapi.responses import HTMLResponse

from opinery.domain.editing import Edit
from opinery.miner import Miner
from opinery.records import PATH_SEPARATOR
from opinery.summary.search import Filter
from opinery.web.pages import Bench, page

router = APIRouter(include_in_schema=False)
Version = Annotated[str, Body(embed=True)]


@router.get("/taxonomy")
def tree(bench: Bench, feature: str = "", shown: Annotated[int, Query(ge=1)] = 8) -> HTMLResponse:
    state = bench.files.state()
    snapshot, features = bench.snapshot(state), state.taxonomy.features
    path = feature if feature in features else state.taxonomy.root.name
    suggestions = snapshot.suggestions().without(state.refused)
    words = [one for one in suggestions.words if f"{one.feature}{PATH_SEPARATOR}".startswith(path + PATH_SEPARATOR)]
    values = {"state": state, "paths": list(features), "path": path, "feature": features[path], "shown": shown}
    values |= {"found": snapshot.find(Filter(), order="file"), "words": words, "unplaced": suggestions.unplaced}
    return page(bench, "taxonomy.html", 200, **values)


@router.post("/api/taxonomy/edit")
def change(bench: Bench, version: Version, edit: Edit) -> dict[str, str | None]:
    edited = bench.edit(version, edit)
    return {"summary": edited.summary, "feature": edited.moves.get(edit.feature)}


@router.post("/api/taxonomy/refuse")
def refuse(bench: Bench, version: Version, word: Annotated[str, Body(min_length=1, max_length=500)]) -> dict[str, str]:
    return {"summary": bench.files.refuse(version, word)}


@router.post("/api/taxonomy/undo")
def undo(bench: Bench, version: Version) -> dict[str, str]:
    return {"summary": f"Undone: {bench.files.undo(version)}"}


@router.post("/api/taxonomy/report")
def report(bench: Bench) -> dict[str, str]:
    return {"summary": f"Updated {Miner().report(bench.path).report} and the tables beside it"}
