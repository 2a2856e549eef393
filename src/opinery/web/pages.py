"""Renders the app's templates in the report's environment, and serves the styles and scripts of both."""

from functools import cache
from importlib.resources import files
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import ChoiceLoader, Environment, PackageLoader
from starlette.exceptions import HTTPException

from opinery.miner.workbench import Workbench
from opinery.report.rendering import environment

router = APIRouter(include_in_schema=False)


async def _workbench(request: Request) -> Workbench:
    return request.app.state.workbench  # type: ignore[no-any-return]


Bench = Annotated[Workbench, Depends(_workbench)]


@cache
def _jinja() -> Environment:
    return environment().overlay(loader=ChoiceLoader([PackageLoader("opinery.web"), PackageLoader("opinery.report")]))


def render(template: str, **values: object) -> str:
    """Half of a surrogate pair, which a label file may hold, cannot be sent and becomes a question mark."""
    return _jinja().get_template(template).render(values, link=link).encode(errors="replace").decode()


def page(bench: Workbench, template: str, status: int = 200, **values: object) -> HTMLResponse:
    return HTMLResponse(render(template, run_name=bench.path.resolve().name, **values), status)


def link(path: str, **query: object) -> str:
    """An address within the app. Empty values are left out."""
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    return f"{path}?{given}" if given else path


@cache
def _assets() -> dict[str, bytes]:
    """By name. A request is only ever looked up here, and never on the disk."""
    folders = files("opinery.report") / "templates", files("opinery.web") / "static"
    found = (file for folder in folders for file in folder.iterdir())
    return {file.name: file.read_bytes() for file in found if file.name.endswith((".css", ".js"))}


@router.get("/static/{name}")
async def asset(name: str) -> Response:
    if name not in _assets():
        raise HTTPException(404)
    return Response(_assets()[name], media_type="text/css" if name.endswith(".css") else "text/javascript")
