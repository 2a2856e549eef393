"""The settings that every job shares, and the steps that they share: reading, and extracting with placing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from opinery.domain.placing import Placer
from opinery.domain.resources import Domain
from opinery.errors import OpineryError
from opinery.io.domain import TAXONOMY, read_domain, read_taxonomy
from opinery.io.reviews import ReadOptions, ReviewTable, Source, read_reviews
from opinery.io.setting import Setting
from opinery.miner.engines import ENGINES, LANGUAGES, PARSE_BASED, Engine, Engines
from opinery.miner.extraction import Progress, Runner, Threads, extract_batches, on_this_machine, task_of, with_language
from opinery.records import Analysis, Review

Sources = Source | list[Source] | tuple[Source, ...]
Identified = Iterable[tuple[Review, str | None]]  # Reviews with their languages.


def listed(sources: Sources) -> list[Source]:
    return list(sources) if isinstance(sources, list | tuple) else [sources]


@dataclass(frozen=True, kw_only=True)
class Settings(ReadOptions):
    """The options of the command line, by the same names; those for reading come from `ReadOptions`.

    `engine` may also be an object with an engine's `extract` method. `progress` and `note` are told how the work goes.
    """

    engine: str | Engine = "neural"
    domain: str | Path | None = None
    taxonomy: str | Path | None = None
    language: str | None = None
    min_confidence: float | None = None
    threads: int | None = None
    parser: str | None = None
    orientation: str | None = None
    explain: bool = False
    ray: str | None = None
    progress: Progress = lambda done, total: None
    note: Callable[[str], None] = lambda line: None

    def __post_init__(self) -> None:
        if isinstance(self.engine, str) and self.engine not in ENGINES:
            raise OpineryError(f"There is no engine '{self.engine}'. Use: {', '.join(ENGINES)}.")
        if self.language not in (None, *LANGUAGES):
            raise OpineryError(f"There is no model for the language '{self.language}'. Use: {', '.join(LANGUAGES)}.")
        if not 0 <= (self.min_confidence or 0) <= 1:
            raise OpineryError(f"The minimum confidence is {self.min_confidence}. Give a number from 0 to 1.")
        if self.threads is not None and self.threads < 1:
            raise OpineryError(f"The number of threads is {self.threads}. Give 1 or more.")
        if self.engine == "neural" and (self.explain or self.parser):
            raise OpineryError(
                f"The neural engine has no {'rules to explain' if self.explain else 'parser'}. "
                f"Add --engine with one of: {', '.join(PARSE_BASED)}."
            )
        if self.orientation and self.engine != "window":
            raise OpineryError("Only the engine 'window' has a choice of orientation. Add --engine window.")

    @property
    def _threads(self) -> int:
        return self.threads or min(os.cpu_count() or 1, 8)

    def _least(self, engines: Engines) -> float:
        return engines.min_confidence if self.min_confidence is None else self.min_confidence

    def _domain(self) -> Domain:
        domain = read_domain(Path(self.domain)) if self.domain else Domain()
        return replace(domain, taxonomy=read_taxonomy(Path(self.taxonomy))) if self.taxonomy else domain

    def _taxonomy_file(self) -> bytes | None:
        """The user's own file, comments and all."""
        if self._domain().taxonomy is None:
            return None
        return Path(self.taxonomy or Path(self.domain or "", TAXONOMY)).read_bytes()

    def _read(self, sources: Sources, details: bool = True) -> ReviewTable:
        table = read_reviews(listed(sources), self, details=details)
        for line in table.notes:
            self.note(line)
        return table

    def _engines(self, domain: Domain, reviews: Callable[[], Identified]) -> Engines:
        """`reviews` is called only for an engine that counts words in its input."""

        @cache
        def corpus(language: str) -> Sequence[Review]:
            from opinery.miner.runs import sample

            return [review for review, _ in sample(item for item in reviews() if item[1] == language)]

        folder = Path(self.domain) if self.domain else None
        setting = Setting(domain=domain, folder=folder, parser=self.parser, orientation=self.orientation)
        return Engines(self.engine, setting, corpus)

    def _runner(self, engines: Engines) -> Runner:
        if self.ray is None:
            from opinery.miner import forking

            forks = forking.AVAILABLE and self._threads > 1 and self.engine in PARSE_BASED
            return partial(on_this_machine, (forking.Forks if forks else Threads)(self._threads), engines)

        from opinery.miner.remote import on_cluster

        return partial(on_cluster, self.ray, self.threads, engines)

    def _identified(self, reviews: Iterable[Review], supported: Sequence[str] = LANGUAGES) -> Identified:
        return with_language(reviews, self.language, supported)

    def _analyse(self, reviews: Identified, total: int, engines: Engines, placer: Placer) -> Iterator[Analysis]:
        done, least = 0, self._least(engines)
        with closing(extract_batches(self._runner(engines), ((item, task_of(*item)) for item in reviews))) as batches:
            for batch in batches:
                for (review, language), found in batch:
                    placed = (placer(o, language or "en") for o in found or () if o.confidence >= least)
                    opinions = tuple(o if self.explain or not o.because else replace(o, because=()) for o in placed)
                    yield Analysis(review.id, review.text, language, opinions, review.skipped)
                done += len(batch)
                self.progress(done, total)
