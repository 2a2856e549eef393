"""`Miner` holds the settings, and has a method for each job."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from opinery import __version__
from opinery.domain.placing import Placer
from opinery.domain.resources import Domain, Override, ScaleRow
from opinery.errors import OpineryError
from opinery.io.domain import TAXONOMY, own_domain, read_domain, read_taxonomy, write_domain
from opinery.io.folder import Folder, own
from opinery.io.reviews import ReadOptions, ReviewTable, Source, read_reviews
from opinery.io.reviews.grid import cell_text
from opinery.io.reviews.table import review_of
from opinery.miner.extraction import LANGUAGES, Engine, Progress, extract_batches, with_language
from opinery.records import Analysis, Review
from opinery.text.vectors import embed

if TYPE_CHECKING:
    from opinery.discover.interactive import Ask
    from opinery.miner.results import Results

ENGINES = ("neural",)
MIN_CONFIDENCE = 0.4  # On dev labels, precision rises up to here at no cost in F1.
Sources = Source | list[Source] | tuple[Source, ...]


class Analyses(list[Analysis]):
    """One `Analysis` per text, in order. A notebook shows them as highlighted text."""

    def _repr_html_(self) -> str:
        from opinery.report import analyses_html

        return analyses_html(self)


@dataclass(frozen=True, kw_only=True)
class Miner(ReadOptions):
    """The settings of the command line, by the same names; those for reading come from `ReadOptions`.

    `progress` and `note` are told how the work goes.
    """

    engine: str = "neural"
    domain: str | Path | None = None
    taxonomy: str | Path | None = None
    language: str | None = None
    min_confidence: float | None = None
    threads: int | None = None
    progress: Progress = lambda done, total: None
    note: Callable[[str], None] = lambda line: None

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise OpineryError(f"There is no engine '{self.engine}'. Use: {', '.join(ENGINES)}.")
        if self.language not in (None, *LANGUAGES):
            raise OpineryError(f"There is no model for the language '{self.language}'. Use: {', '.join(LANGUAGES)}.")
        if not 0 <= (self.min_confidence or 0) <= 1:
            raise OpineryError(f"The minimum confidence is {self.min_confidence}. Give a number from 0 to 1.")
        if self.threads is not None and self.threads < 1:
            raise OpineryError(f"The number of threads is {self.threads}. Give 1 or more.")

    def extract(self, texts: str | Iterable[str | None]) -> Analyses:
        """The opinions of each text. A missing text (None or NaN) comes back skipped."""
        cells = [texts] if isinstance(texts, str) else texts
        reviews = [review_of(str(number), cell_text(cell)) for number, cell in enumerate(cells, 1)]
        return Analyses(self._analyse(reviews, len(reviews), Placer(self._domain(), embed)))

    def extract_files(self, sources: Sources) -> Iterator[Analysis]:
        """Like `extract`, but streams the reviews of files or data frames."""
        placer = Placer(self._domain(), embed)
        table = self._read(sources, details=False)
        return self._analyse(table, table.rows, placer)

    def mine(self, sources: Sources, output: str | Path | None = None, *, by: str | None = None) -> Results:
        """Write a run folder, or resume or update the one at `output`. Without `output`, the folder is temporary."""
        from opinery.io.chunks import Chunks
        from opinery.io.run import INFO, REVIEWS, Extraction
        from opinery.miner import runs
        from opinery.miner.results import Results
        from opinery.neural.engine import fingerprint

        domain, given = self._domain(), self._taxonomy_file()
        table = self._read(sources)
        scratch = None if output else TemporaryDirectory(prefix="opinery-")
        model = f"{self.engine} {__version__} {fingerprint()}"
        with own(Path(scratch.name if scratch else output or ""), INFO) as folder:
            runs.check_taxonomy(folder, given)
            chunks = Chunks(folder.path, model)
            reviews = with_language(table, self.language)
            runs.store(folder, chunks, reviews, _engine, self._threads, lambda done: self.progress(done, table.rows))
            settings = {"engine": self.engine, "language": self.language, "min_confidence": self._least, "by": by}
            info = {"model": model, "settings": settings, "sources": _names(sources), **self._domain_info(domain)}
            info |= {"columns": table.columns, "rating_scale": table.rating_scale, "notes": table.notes}
            extraction = Extraction(folder.staging / REVIEWS, chunks, self._least)
            runs.derive(folder, info, extraction, runs.choose_taxonomy(folder, given, extraction), domain)
            chunks.drop_other_models()
        return Results(folder.path, scratch)

    def report(self, run: str | Path, *, by: str | None = None) -> Results:
        """Place and summarise a run again, without extracting. What is not set here stays as the run had it."""
        from opinery.io.chunks import Chunks
        from opinery.io.run import INFO, REVIEWS, Extraction, Run, review_keys
        from opinery.miner import runs
        from opinery.miner.results import Results

        with own(Run(run).path, INFO) as folder:
            given = self._taxonomy_file() if self.taxonomy else None
            runs.check_taxonomy(folder, given)
            chunks = Chunks(folder.path, folder.info["model"])
            if not review_keys(folder.path / REVIEWS) <= set(chunks.keys()):
                raise OpineryError(
                    f"Part of the extraction in {run} is missing. Give the 'opinery mine' command again."
                )
            changed = {"min_confidence": self.min_confidence, "by": by}
            settings = folder.info["settings"] | {name: value for name, value in changed.items() if value is not None}
            domain = self._domain() if self.domain else _domain_of(folder)
            info = folder.info | {"settings": settings} | self._domain_info(domain, folder.info["domain"]["path"])
            shutil.copyfile(folder.path / REVIEWS, folder.staging / REVIEWS)
            extraction = Extraction(folder.staging / REVIEWS, chunks, settings["min_confidence"])
            if given is None and not (folder.path / TAXONOMY).exists():
                self.note(f"{folder.path / TAXONOMY} is gone, so the features are found anew")
            runs.derive(folder, info, extraction, runs.choose_taxonomy(folder, given, extraction), domain)
        return Results(run)

    def discover(self, sources: Sources, output: str | Path, *, ask: Ask | None = None) -> Domain:
        """Write a domain folder from a sample of the reviews. `ask` accepts or refuses each candidate feature."""
        from opinery.discover import find_domain
        from opinery.miner.runs import sample

        table = self._read(sources)
        with own_domain(Path(output)) as folder:
            reviews = sample(with_language(table, self.language))
            analyses = list(replace(self, language="en")._analyse(reviews, len(reviews), Placer(Domain(), embed)))
            ratings = [review.rating for review in reviews]
            domain = find_domain(analyses, ratings, table.rating_scale, embed, ask)
            write_domain(folder, domain)
        return domain

    @property
    def _threads(self) -> int:
        return self.threads or min(os.cpu_count() or 1, 8)

    @property
    def _least(self) -> float:
        return MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence

    def _domain(self) -> Domain:
        domain = read_domain(Path(self.domain)) if self.domain else Domain()
        return replace(domain, taxonomy=read_taxonomy(Path(self.taxonomy))) if self.taxonomy else domain

    def _taxonomy_file(self) -> bytes | None:
        """The user's own file, comments and all."""
        if self._domain().taxonomy is None:
            return None
        return Path(self.taxonomy or Path(self.domain or "", TAXONOMY)).read_bytes()

    def _domain_info(self, domain: Domain, earlier_path: str | None = None) -> dict[str, Any]:
        path = str(Path(self.domain).absolute()) if self.domain else earlier_path
        return {"domain": {"path": path, "overrides": domain.overrides, "scales": domain.scales}}

    def _read(self, sources: Sources, details: bool = True) -> ReviewTable:
        table = read_reviews(_listed(sources), self, details=details)
        for line in table.notes:
            self.note(line)
        return table

    def _analyse(self, reviews: Iterable[Review], total: int, placer: Placer) -> Iterator[Analysis]:
        def text(item: tuple[Review, str | None]) -> str | None:
            return None if item[0].skipped else item[0].text

        done, least = 0, self._least
        items = with_language(reviews, self.language)
        with closing(extract_batches(_engine, items, text, self._threads)) as batches:
            for batch in batches:
                for (review, language), found in batch:
                    opinions = tuple(placer(opinion) for opinion in found if opinion.confidence >= least)
                    yield Analysis(review.id, review.text, language, opinions, review.skipped)
                done += len(batch)
                self.progress(done, total)


@cache
def _engine() -> Engine:
    from opinery.neural.engine import NeuralEngine

    return NeuralEngine.load()


def _listed(sources: Sources) -> list[Source]:
    return list(sources) if isinstance(sources, list | tuple) else [sources]


def _names(sources: Sources) -> list[str]:
    return [Path(source).name if isinstance(source, str | Path) else "a data frame" for source in _listed(sources)]


def _domain_of(folder: Folder) -> Domain:
    """A run's domain as it is now, or as the run recorded it if that folder is gone."""
    recorded = folder.info["domain"]
    if recorded["path"] and Path(recorded["path"]).is_dir():
        return read_domain(Path(recorded["path"]))
    overrides, scales = map(Override._make, recorded["overrides"]), map(ScaleRow._make, recorded["scales"])
    return Domain(overrides=tuple(overrides), scales=tuple(scales))
