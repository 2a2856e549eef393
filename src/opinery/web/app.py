"""Puts the app together, and turns every problem into one line with the right status."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from opinery import __version__
from opinery.errors import OpineryError
from opinery.io.workspace import ConflictError
from opinery.miner.labelling import Labelling, NoSuchReviewError
from opinery.miner.workbench import Workbench
from opinery.web import explore, extract, labels, pages, taxonomy
from opinery.web.guards import Guards

_UNROUTED = {404: "There is nothing at this address.", 405: "This address does not take that method."}


def _explained(error: Exception) -> tuple[int, str]:
    match error:
        case RequestValidationError():
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"][1:]))[:80] or "the body"
            return 422, f"The request is wrong in '{where}': {first['msg'][:300]}."
        case HTTPException():
            return error.status_code, _UNROUTED.get(error.status_code, error.detail)
        case OSError():
            return 503, f"The run folder cannot be used ({error.strerror}). Check its permissions and free space."
        case ConflictError():
            return 409, str(error)
        case NoSuchReviewError():
            return 404, str(error)
        case _:
            return 422, str(error)


async def _answer(request: Request, error: Exception) -> Response:
    status, message = _explained(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status, getattr(error, "headers", None))
    return pages.page(request.app.state.workbench, "problem.html", status, message=message)


def create_app(run: str | Path) -> FastAPI:
    """The ASGI app for a run folder."""
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(title="Opinery", version=__version__, docs_url=None, redoc_url=None)
    app.state.workbench = Workbench(run)
    app.state.labelling = Labelling(app.state.workbench)
    app.add_middleware(Guards)
    for kind in (RequestValidationError, HTTPException, OpineryError, OSError):
        app.add_exception_handler(kind, _answer)
    for screen in (pages, explore, taxonomy, labels, extract):
        app.include_router(screen.router)
    return app
