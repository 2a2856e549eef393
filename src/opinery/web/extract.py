"""Try it, the same for programs, and the documentation of that API."""

from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from opinery.records import Analysis, Polarity
from opinery.report.rendering import marks_of
from opinery.web.pages import Bench, page, render

router = APIRouter()
LONGEST_TEXT = 50_000
_EXAMPLE = "The battery lasts for days, but the app is really confusing."


class Review(BaseModel):
    """One review."""

    model_config = ConfigDict(extra="forbid")
    text: str = Field(max_length=LONGEST_TEXT, description=f"Up to {LONGEST_TEXT:,} characters.", examples=[_EXAMPLE])
    id: str = Field("1", max_length=1000, description="Comes back as it is.")
    language: Literal["en", "hr", "ja"] | None = Field(None, description="Default: as in the run, or else detected.")


class Span(BaseModel):
    """A piece of the text. Offsets count code points, not UTF-16 units."""

    text: str
    start: int
    end: int = Field(description="Exclusive.")


class Opinion(BaseModel):
    """One verdict on one aspect."""

    aspect: Span | None = Field(description="What is judged; null if that is implicit.")
    opinion: Span | None = Field(description="The words that judge it.")
    feature: str | None = Field(description="Its path in the run's taxonomy; null if it fits nowhere.")
    polarity: Polarity
    strength: float | None = Field(description="How strong it is, from 0 to 1.")
    confidence: float = Field(description="How sure the engine is, from 0 to 1.")
    negated: bool
    aspect_of: list[Span] = Field(description="What the aspect belongs to, nearest first.")
    property: str | None = Field(description="A general property, such as price or durability.")
    holder: Literal["writer", "other"]
    subject: Literal["this", "other"] = Field(description="This product, or a rival or earlier one.")
    subject_span: Span | None = Field(description="Where the text names that product.")


class Line(BaseModel):
    """A review with its opinions, as the command opinery extract writes it."""

    id: str
    text: str
    language: str | None
    opinions: list[Opinion]
    skipped: str | None = Field(None, description="Present only if the review could not be analysed: the reason.")


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str = Field(description="One line, with the cause.")


_REFUSALS = {
    400: "The body is not JSON in UTF-8, or the Host header is not a loopback address.",
    403: "The request comes from another site's page.",
    413: "The body is over 1 MB.",
    415: "The Content-Type is not application/json.",
    422: "A field is missing, unknown or wrong, or the run's taxonomy or engine cannot be loaded.",
}
_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": cause} for status, cause in _REFUSALS.items()
}


def _analysed(bench: Bench, review: Review) -> Analysis:
    return bench.extract(review.text, review_id=review.id, language=review.language)


@router.post("/api/extract", response_model=Line, response_description="The review's opinions.", responses=_RESPONSES)
def extract(bench: Bench, review: Review) -> JSONResponse:
    """Finds a review's opinions with the run's engine and settings, and places them in its present taxonomy."""
    return JSONResponse(_analysed(bench, review).to_dict())


@router.post("/api/try", include_in_schema=False)
def tried(bench: Bench, review: Review) -> dict[str, str]:
    found = _analysed(bench, review)
    marks = [mark for one in found.opinions for mark in marks_of(one)]
    return {"html": render("tried.html", review=found, marks=marks)}


@router.get("/try", include_in_schema=False)
def try_it(bench: Bench) -> HTMLResponse:
    return page(bench, "try.html", example=_EXAMPLE, engine=bench.run.info["settings"]["engine"])


@router.get("/docs", include_in_schema=False)
def docs(bench: Bench, request: Request) -> HTMLResponse:
    return page(bench, "docs.html", api=request.app.openapi(), address=str(request.base_url), example=_EXAMPLE)
