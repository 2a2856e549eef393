"""What the app calls: a run folder, kept in step with its taxonomy, its domain and whatever `mine` writes into it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock

import pyarrow.parquet as pq

from opinery.domain.editing import Edit, Edited
from opinery.domain.placing import Placer
from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.live import Phrasings
from opinery.io.reviews.table import review_of
from opinery.io.run import INFO, REVIEWS, Run
from opinery.io.workspace import State, Workspace
from opinery.miner import runs
from opinery.miner.engines import Engines
from opinery.miner.extraction import _FIRST_ROWS, with_language
from opinery.miner.facade import Miner
from opinery.miner.snapshot import Snapshot
from opinery.records import Analysis, Review
from opinery.text.language import detect, detector
from opinery.text.vectors import embed

_Stamp = tuple[object, ...]


def _stamp(*files: Path) -> _Stamp:
    """Changes when any of the files does."""
    found = (file.stat() for file in files if file.is_file())
    return tuple((stat.st_ino, stat.st_mtime_ns, stat.st_size) for stat in found)


class _Analyser:
    """Extracts and places as the run did, under one taxonomy."""

    def __init__(self, run: Run, taxonomy: Taxonomy) -> None:
        self._run = run
        self._domain = replace(runs.domain_of(run.info), taxonomy=taxonomy)
        self.place = Placer(self._domain, embed)

    def _reviews(self) -> Iterator[tuple[Review, str | None]]:
        """The engines that count words in their input count them in the run, not in the one review that is asked."""
        with pq.ParquetFile(self._run.path / REVIEWS) as file:
            for batch in file.iter_batches(1000, columns=["review_id", "text", "rating", "skipped", "language"]):
                for row in batch.to_pylist():
                    review = Review(row["review_id"], row["text"], rating=row["rating"], skipped=row["skipped"])
                    yield review, row["language"]

    @cached_property
    def _loaded(self) -> tuple[Miner, Engines, Callable[[str], str]]:
        miner = Miner.of_run(self._run.path, threads=1)
        language_of = detector(review.text for review, _ in islice(self._reviews(), _FIRST_ROWS))
        return miner, miner._engines(self._domain, self._reviews), language_of

    def extract(self, review: Review, language: str | None) -> Analysis:
        miner, engines, language_of = self._loaded
        language = language or miner.language or language_of(review.text)
        [analysis] = miner._analyse(with_language([review], language, engines.languages), 1, engines, self.place)
        return analysis


class Workbench:
    """Threads may share it. `files` reads and changes the taxonomy and the labels."""

    def __init__(self, path: str | Path) -> None:
        self.path = Run(path).path
        self.files = Workspace(self.path)
        self._placing = Lock()
        # Each is made anew when its arguments change. The earlier snapshot is kept, so that an undo shows at once.
        self._run = lru_cache(1)(lambda stamp: Run(self.path))
        self._phrasings = lru_cache(1)(self._read)
        self._analysers = lru_cache(2)(lambda run, domain, taxonomy: _Analyser(run, taxonomy))
        self._snapshots = lru_cache(2)(self._place)

    @property
    def run(self) -> Run:
        """The run's files as they are now."""
        return self._run(_stamp(self.path / INFO, self.path / REVIEWS))

    def load(self) -> None:
        """Do the slow parts now, so that no request has to."""
        snapshot = self.snapshot(self.files.state())
        detect("Leider ist alles kaputt gegangen.")  # Only a language that we do not read loads the model for this.
        with suppress(OpineryError):  # All but `extract` works without the engine, and that will say what is missing.
            for language in snapshot.run.reviews["language"].drop_null().unique().to_pylist():
                self.extract("The price is good.", language=language)

    def _read(self, run: Run) -> Phrasings:
        return Phrasings(run, runs.extraction_of(self.path, run.info, self.path / REVIEWS))

    def _place(self, run: Run, analyser: _Analyser, taxonomy: Taxonomy) -> Snapshot:
        return Snapshot(self._phrasings(run).placed(taxonomy, analyser.place), analyser.place)

    def _analyser(self, run: Run, taxonomy: Taxonomy) -> _Analyser:
        domain = run.info["domain"]["path"]
        files = [*Path(domain).glob("*"), *Path(domain).glob("*/*")] if domain else []
        return self._analysers(run, _stamp(*sorted(files)), taxonomy)

    def snapshot(self, state: State) -> Snapshot:
        """The run, placed in this taxonomy. After a change, the first call does the placing."""
        with self._placing:
            run = self.run
            return self._snapshots(run, self._analyser(run, state.taxonomy), state.taxonomy)

    def edit(self, version: str, edit: Edit) -> Edited:
        """As `files.edit`, but refuses an edit that the domain's overrides could not live with."""
        return self.files.edit(version, edit, lambda taxonomy: self._analyser(self.run, taxonomy))

    def extract(self, text: str, *, review_id: str = "1", language: str | None = None) -> Analysis:
        """One review's opinions, with the run's settings and its present taxonomy."""
        analyser = self._analyser(self.run, self.files.state().taxonomy)
        return analyser.extract(review_of(review_id, text), language)
