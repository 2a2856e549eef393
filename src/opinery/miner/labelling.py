"""The labelling loop of Cruz et al. (2013): offers a pre-filled review, checks the labels, and saves them."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock
from typing import Any

from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io import chunks
from opinery.io.domain import TAXONOMY
from opinery.io.labelled import LABELS, LabelFile, labelled
from opinery.io.labels import Origin
from opinery.learn.checks import Checker, Finding
from opinery.learn.choosing import Chooser
from opinery.miner.engines import LEARNERS
from opinery.miner.workbench import Workbench
from opinery.records import Analysis

Opinions = Sequence[Mapping[str, Any]]  # As in a label file.


class NoSuchReviewError(OpineryError):
    """Neither the run nor the labels hold the review."""


@dataclass(frozen=True)
class Task:
    """A review with its saved labels, or else with the engine's opinions, in which case `version` is empty.

    `row` is its row in the run's table of reviews, if it is still there.
    """

    key: int
    review: Analysis
    version: str
    reasons: Sequence[str]
    row: Mapping[str, Any] | None


def by_key(labels: LabelFile) -> dict[int, Analysis]:
    """The labelled reviews, oldest first, under the keys that the run has for them."""
    return {chunks.key(review.text, review.language or "en"): review for review in labels.reviews.values()}


def _new_checker(taxonomy: Taxonomy) -> tuple[Checker, dict[Origin, Analysis]]:
    """A checker, and the reviews that it has been given."""
    return Checker(taxonomy), {}


class Labelling:
    """Threads may share it."""

    def __init__(self, workbench: Workbench) -> None:
        self._workbench, self._files = workbench, workbench.files
        self._checking = Lock()
        self._checker = lru_cache(1)(_new_checker)

    def next(self, skipped: Collection[int] = ()) -> Task | None:
        """The unlabelled review that would teach the most; None when there is none left."""
        state = self._files.state()
        labels, snapshot = self._files.labels(state), self._workbench.snapshot(state)
        chooser, done = Chooser(labels.reviews.values()), {*by_key(labels), *skipped}
        while candidates := snapshot.candidates(done):
            key = chooser.best(candidates)
            if candidates[key].review.text not in labels.reviews:
                return self.task(key)
            done.add(key)  # It is labelled, but as being in another language.
        return None

    def task(self, key: int) -> Task:
        state = self._files.state()
        labels = self._files.labels(state)
        candidate, row = self._workbench.snapshot(state).candidate(key) or (None, None)
        if saved := labels.reviews.get(candidate.review.text) if candidate else by_key(labels).get(key):
            named = replace(saved, id=candidate.review.id) if candidate else saved
            return Task(key, named, labels.version(saved.text), (), row)
        if candidate is None:
            raise NoSuchReviewError("That review is neither in this run nor among its labels. Choose another.")
        return Task(key, candidate.review, "", Chooser(labels.reviews.values()).reasons(candidate), row)

    def draft(self, key: int, opinions: Opinions, place: int | None = None) -> Analysis:
        """The review with these labels, not saved. The one numbered `place` gets the feature that its words imply."""
        review = labelled(self.task(key).review, opinions)
        placer = self._workbench.snapshot(self._files.state()).place
        labels = (
            replace(one, feature=placer(one, review.language or "en").feature) if number == place else one
            for number, one in enumerate(review.opinions)
        )
        return replace(review, opinions=tuple(labels))

    def findings(self, review: Analysis) -> list[Finding]:
        """What `opinery check` would say of this review, beside all others that are labelled."""
        state = self._files.state()
        labels = self._files.labels(state)
        saved = {labels.origin(text): one for text, one in labels.reviews.items()}
        with self._checking:
            checker, known = self._checker(state.taxonomy)
            for origin in [origin for origin, one in known.items() if saved.get(origin) != one]:
                checker.remove(known.pop(origin), origin)
            for origin in saved.keys() - known.keys():
                checker.add(known.setdefault(origin, saved[origin]), origin)
            same = labels.reviews.get(review.text, review)  # The checker leaves out the earlier version by its id.
            return checker.findings(replace(review, id=same.id), origin=labels.origin(review.text))

    def save(self, key: int, version: str, opinions: Opinions | None) -> None:
        """Save the labels, or with None remove them. A person has looked at them, so they are no longer in doubt."""
        task = self.task(key)
        sure = None if opinions is None else labelled(task.review, [{**one, "confidence": 1.0} for one in opinions])
        self._files.label(version, task.review.text, sure)

    def command(self) -> str:
        """The command that learns a domain from the labels, to be given where the server was started."""
        run, engine = self._workbench.path, self._workbench.run.info["settings"]["engine"]
        run = run.resolve() if run.name in ("", "..") or str(run).startswith("-") else run
        words = ["opinery", "learn", run / LABELS, "--taxonomy", run / TAXONOMY, "-o", f"{run}-domain"]
        words += ["--engine", engine] if engine in LEARNERS[1:] else []
        return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(list(map(str, words)))
