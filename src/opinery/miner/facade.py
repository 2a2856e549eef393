"""`Miner` holds the settings, and has a method for each job."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from opinery.domain.placing import Placer
from opinery.domain.resources import Domain
from opinery.io.domain import TAXONOMY, own_domain, write_domain
from opinery.io.folder import own
from opinery.io.reviews.grid import cell_text
from opinery.io.reviews.table import review_of
from opinery.miner.engines import COUNTERS, Engines
from opinery.miner.settings import Sources, listed
from opinery.miner.teaching import Teaching
from opinery.records import Analysis
from opinery.text.vectors import embed

if TYPE_CHECKING:
    from opinery.discover.interactive import Ask
    from opinery.miner.results import Results

_LARGE = 100_000  # Reviews, from which the report needs the memory that the models hold.


class Analyses(list[Analysis]):
    """One `Analysis` per text, in order. A notebook shows them as highlighted text."""

    def _repr_html_(self) -> str:
        from opinery.report import analyses_html

        return analyses_html(self)


@dataclass(frozen=True, kw_only=True)
class Miner(Teaching):
    """Holds the `Settings`, and has a method for each command."""

    @classmethod
    def of_run(cls, run: str | Path, **settings: Any) -> Miner:
        """A miner with the settings that made a run, and its taxonomy as it is now."""
        from opinery.io.run import Run

        info = Run(run).info
        domain = info["domain"]["path"]
        recorded = {name: value for name, value in info["settings"].items() if name in cls.__dataclass_fields__}
        recorded |= {"domain": domain if domain and Path(domain).is_dir() else None, "taxonomy": Path(run, TAXONOMY)}
        return cls(**recorded | settings)

    def extract(self, texts: str | Iterable[str | None]) -> Analyses:
        """The opinions of each text. A missing text (None or NaN) comes back skipped.

        The first call loads the domain, and later calls keep it.
        """
        cells = [texts] if isinstance(texts, str) else texts
        reviews = [review_of(str(number), cell_text(cell)) for number, cell in enumerate(cells, 1)]
        engines, placer = self._warm
        if engines.counts_corpus:
            engines = self._engines(engines.setting.domain, lambda: self._identified(reviews))
        return Analyses(self._analyse(self._identified(reviews, engines.languages), len(reviews), engines, placer))

    def extract_files(self, sources: Sources) -> Iterator[Analysis]:
        """Like `extract`, but streams the reviews of files or data frames."""
        domain = self._domain()
        table = self._read(sources, details=self.engine in COUNTERS)
        engines = self._engines(domain, lambda: self._identified(table))
        return self._analyse(self._identified(table, engines.languages), table.rows, engines, Placer(domain, embed))

    def mine(self, sources: Sources, output: str | Path | None = None, *, by: str | None = None) -> Results:
        """Write a run folder, or resume or update the one at `output`. Without `output`, the folder is temporary."""
        from opinery.io.chunks import Chunks
        from opinery.io.run import INFO, REVIEWS, Extraction
        from opinery.miner import runs
        from opinery.miner.results import Results

        domain, given = self._domain(), self._taxonomy_file()
        table = self._read(sources)
        scratch = None if output else TemporaryDirectory(prefix="opinery-")
        engines = self._engines(domain, lambda: self._identified(table))
        model, least = engines.fingerprint(), self._least(engines)
        with own(Path(scratch.name if scratch else output or ""), INFO) as folder:
            runs.check_taxonomy(folder, given)
            chunks = Chunks(folder.path, model)
            reviews = self._identified(table, engines.languages)
            runs.store(folder, chunks, reviews, self._runner(engines), lambda done: self.progress(done, table.rows))
            if table.rows > _LARGE:
                engines.release()
            settings = {"engine": engines.name, "language": self.language, "min_confidence": least, "by": by}
            settings |= {"parser": self.parser, "orientation": self.orientation}
            info = {"model": model, "settings": settings, "sources": _names(sources), **self._domain_info(domain)}
            info |= {"columns": table.columns, "rating_scale": table.rating_scale, "notes": table.notes}
            extraction = Extraction(folder.staging / REVIEWS, chunks, least)
            runs.derive(folder, info, extraction, runs.choose_taxonomy(folder, given, extraction), domain)
            chunks.drop_other_models()
        return Results(folder.path, scratch)

    def report(self, run: str | Path, *, by: str | None = None) -> Results:
        """Place and summarise a run again, without extracting. What is not set here stays as the run had it."""
        from opinery.io.run import INFO, REVIEWS, Run
        from opinery.miner import runs
        from opinery.miner.results import Results

        with own(Run(run).path, INFO) as folder:
            given = self._taxonomy_file() if self.taxonomy else None
            runs.check_taxonomy(folder, given)
            changed = {"min_confidence": self.min_confidence, "by": by}
            settings = folder.info["settings"] | {name: value for name, value in changed.items() if value is not None}
            domain = self._domain() if self.domain else runs.domain_of(folder.info)
            info = folder.info | {"settings": settings} | self._domain_info(domain, folder.info["domain"]["path"])
            shutil.copyfile(folder.path / REVIEWS, folder.staging / REVIEWS)
            extraction = runs.extraction_of(folder.path, info, folder.staging / REVIEWS)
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
            engines = self._engines(self._domain(), lambda: self._identified(table))
            reviews = sample(self._identified(table, engines.languages))
            analyses = list(self._analyse(reviews, len(reviews), engines, Placer(Domain(), embed)))
            ratings = [review.rating for review, _ in reviews]
            domain = find_domain(analyses, ratings, table.rating_scale, embed, ask)
            write_domain(folder, domain)
        return domain

    @cached_property
    def _warm(self) -> tuple[Engines, Placer]:
        domain = self._domain()
        return self._engines(domain, tuple), Placer(domain, embed)

    def _domain_info(self, domain: Domain, earlier_path: str | None = None) -> dict[str, Any]:
        path = str(Path(self.domain).absolute()) if self.domain else earlier_path
        return {"domain": {"path": path, "overrides": domain.overrides, "scales": domain.scales}}


def _names(sources: Sources) -> list[str]:
    return [Path(source).name if isinstance(source, str | Path) else "a data frame" for source in listed(sources)]
