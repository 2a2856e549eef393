"""The jobs that start from labels: learning a domain, scoring an engine, and checking the labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from opinery import scoring
from opinery.domain.placing import Placer
from opinery.errors import OpineryError
from opinery.io.domain import TAXONOMY, commit_domain, learnt_languages, own_domain, stage_learnt, taxonomy_file
from opinery.learn.lesson import Lesson
from opinery.miner.engines import LANGUAGES, LEARNERS
from opinery.miner.settings import Settings, Sources
from opinery.records import Analysis, Review
from opinery.text.vectors import embed

if TYPE_CHECKING:
    from opinery.io.labels import Labels
    from opinery.learn.checks import Finding
    from opinery.learn.evaluation import Evaluation

Paths = str | Path | Sequence[str | Path]
_BETAS = {"balance": 1.0, "precision": 0.5}


def _languages(reviews: Sequence[Analysis], several: bool) -> list[str]:
    """The languages to learn, the main one first. The English model reads no other."""
    (main, _), *others = Counter(review.language or "en" for review in reviews).most_common()
    return [main, *(other for other, count in others if several and main != "en" and count >= len(reviews) / 5)]


@dataclass(frozen=True, kw_only=True)
class Teaching(Settings):
    """The part of `Miner` that works with labels."""

    def learn(
        self,
        labels: Paths,
        output: str | Path,
        *,
        favour: str = "balance",
        base: str | None = None,
        dev: Paths = (),
        unlabelled: Sources = (),
        options: Iterable[str] = (),
    ) -> Path:
        """Learn the engine from label files into the domain folder `output`, whose other files stay.

        A taxonomy in `output` is used unless another is given.
        """
        if favour not in _BETAS:
            raise OpineryError(f"Tuning cannot favour '{favour}'. Use: {', '.join(_BETAS)}.")
        if self.engine not in LEARNERS:
            raise OpineryError(f"That engine learns nothing from labels. Use one of: {', '.join(LEARNERS)}.")
        options = frozenset(options)
        for_others = {"--base": base, "--dev": dev}, {"--unlabelled": unlabelled, "--with or --without": options}
        for flag in (flag for flag, given in for_others[self.engine == "neural"].items() if given):
            raise OpineryError(f"The engine '{self.engine}' has no use for {flag}. Leave it out, or change --engine.")
        own = Path(output, TAXONOMY)
        miner = replace(self, taxonomy=own) if own.is_file() and not self._taxonomy_file() else self
        found = miner._labels(labels)
        given = miner._taxonomy_file()
        held_out = miner._labels(dev, found).reviews if dev else ()
        texts = list(self._read(unlabelled)) if unlabelled else ()
        lesson = Lesson(reviews=found.reviews, taxonomy=found.taxonomy, beta=_BETAS[favour], dev=held_out, base=base)
        self._learn(replace(lesson, unlabelled=texts, options=options), Path(output), given)
        return Path(output)

    def evaluate(self, labels: Paths, *, folds: int | None = None) -> Evaluation:
        """Score the engine on label files. With `folds`, it learns from all other folds before each is scored."""
        from opinery.learn.evaluation import evaluate

        found = self._labels(labels)
        if folds is None:
            return evaluate(self._predict(found.reviews, found), found.reviews)
        if self.engine not in LEARNERS:
            raise OpineryError("That engine learns nothing from labels, so folds change nothing. Leave out --folds.")
        predicted, gold = [], []
        for number, (train, test) in enumerate(scoring.folds(found.reviews, folds), 1):
            self.note(f"Fold {number} of {folds}")
            with TemporaryDirectory(prefix="opinery-") as scratch:
                # A model in --domain may have seen these labels, so each fold starts afresh.
                replace(self, domain=None)._learn(Lesson(reviews=train, taxonomy=found.taxonomy), Path(scratch), None)
                predicted += replace(self, domain=scratch)._predict(test, found)
            gold += test
        return evaluate(predicted, gold)

    def check(self, labels: Paths) -> list[Finding]:
        """What is broken or doubtful in label files."""
        from opinery.learn.checks import check

        found = replace(self, note=lambda line: None)._labels(labels)
        return check(found, self._predict(found.reviews, found))

    def _labels(self, paths: Paths, like: Labels | None = None) -> Labels:
        """Each review comes with its language."""
        from opinery.io.labels import read_labels

        files = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
        found = read_labels(files, like.taxonomy if like else self._domain().taxonomy)
        for problem in found.problems:
            self.note(str(problem))
        guesses = self._identified(Review(review.id, review.text) for review in found.reviews)
        languages = [
            self.language or review.language or guess for review, (_, guess) in zip(found.reviews, guesses, strict=True)
        ]
        # Someone labelled these, so a stray guess at a third language is likelier wrong than right.
        main = Counter(languages).most_common(1)[0][0] if languages else None
        if main not in (None, *LANGUAGES):
            raise OpineryError(
                f"The labels seem to be in '{main}'. Give --language with one of: {', '.join(LANGUAGES)}."
            )
        reviews = [
            replace(review, language=language if language in LANGUAGES else main)
            for review, language in zip(found.reviews, languages, strict=True)
        ]
        return replace(found, reviews=reviews)

    def _predict(self, reviews: Sequence[Analysis], labels: Labels) -> list[Analysis]:
        domain = replace(self._domain(), taxonomy=labels.taxonomy)
        texts = [(Review(review.id, review.text), review.language) for review in reviews]
        engines = self._engines(domain, lambda: texts)
        if unread := sum(language not in engines.languages for _, language in texts):
            self.note(f"{unread:,} reviews are in a language that the engine has not learnt, and get no opinions")
        readable = [(review, language if language in engines.languages else None) for review, language in texts]
        return list(self._analyse(readable, len(texts), engines, Placer(domain, embed)))

    def _learn(self, lesson: Lesson, output: Path, taxonomy: bytes | None) -> None:
        name = str(self.engine)
        learner: Any = import_module(f"opinery.learn.{name}")
        if not any(review.opinions for review in lesson.reviews):
            raise OpineryError("The files hold no label to learn from. Give files with labelled opinions.")
        languages = _languages(lesson.reviews, several=name == "neural")
        reviews = [review for review in lesson.reviews if review.language in languages]
        if left_out := len(lesson.reviews) - len(reviews):
            self.note(f"{left_out:,} reviews are not in '{languages[0]}', and are left out. Learn them separately")
        earlier = learnt_languages(Path(self.domain, name)) if self.domain else []
        start = Path(self.domain or "", name) if languages[0] in earlier else None
        if start and name == "neural" and not lesson.base:
            languages += [language for language in earlier if language not in languages]
        for lost in {*learnt_languages(output / name)} - {*languages}:
            raise OpineryError(f"{output} has learnt the language '{lost}', which would be lost. Give -o a new folder.")
        unlabelled = [review for review, found in self._identified(lesson.unlabelled) if found in languages]
        lesson = replace(lesson, reviews=reviews, unlabelled=unlabelled, language=languages[0], start=start)
        if taxonomy is None and lesson.taxonomy:
            taxonomy = taxonomy_file(lesson.taxonomy)
        with own_domain(output, name, taxonomy) as folder:
            learner.learn(
                replace(lesson, parser=self.parser, threads=self.threads, note=self.note),
                stage_learnt(folder, name, languages),
            )
            commit_domain(folder, taxonomy, Path(self.domain) if self.domain else None)
