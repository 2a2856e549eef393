"""Picks and loads the engine for each language."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol
from uuid import uuid4

from opinery import __version__
from opinery.io.domain import learnt_languages
from opinery.io.setting import Setting
from opinery.neural import models
from opinery.neural.guide import Guide
from opinery.records import Opinion, Review

if TYPE_CHECKING:
    from opinery.neural.engine import NeuralEngine

ENGINES = ("neural", "patterns", "pairs", "opine", "window")
LEARNERS, COUNTERS = ENGINES[:3], ENGINES[3:]  # The latter count words in their input instead.
PARSE_BASED = ENGINES[1:]
LANGUAGES = ("en", "hr", "ja")


class Engine(Protocol):
    """Reads one language. Threads may share it, and a review's result does not depend on its batch."""

    def extract(self, texts: Sequence[str]) -> list[list[Opinion]]: ...


@cache
def shipped(language: str) -> "NeuralEngine":
    from opinery.neural.engine import NeuralEngine

    return NeuralEngine.load(language=language)


@dataclass(frozen=True)
class Engines:
    """Call it with a language. `engine` is a name or a ready engine, and `corpus` samples the input in a language."""

    engine: str | Engine
    setting: Setting
    corpus: Callable[[str], Sequence[Review]]
    _loaded: dict[str, Engine] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.engine if isinstance(self.engine, str) else type(self.engine).__name__

    @cached_property
    def _learnt(self) -> dict[str, Path]:
        """For each language that this engine has learnt, the folder of its files."""
        folder = self.setting.folder and self.setting.folder / self.name
        return dict.fromkeys(learnt_languages(folder), folder) if folder else {}

    @property
    def counts_corpus(self) -> bool:
        """Whether a review's result depends on the other reviews."""
        return self.engine in COUNTERS

    @property
    def languages(self) -> Sequence[str]:
        return LANGUAGES if self.engine == "neural" or not self._learnt else tuple(self._learnt)

    @cached_property
    def min_confidence(self) -> float:
        """The default. The parse-based engines have applied their own thresholds already."""
        if self.engine != "neural":
            return 0.0
        tuned = [self(language).decoding.min_confidence for language in self._learnt]  # type: ignore[attr-defined]
        return min(tuned, default=models.MIN_CONFIDENCE)

    def __call__(self, language: str) -> Engine:
        if language not in self._loaded:
            self._loaded[language] = self._load(language)
        return self._loaded[language]

    def release(self) -> None:
        """Free the models' memory. They are loaded again if needed."""
        self._loaded.clear()
        shipped.cache_clear()

    def _load(self, language: str) -> Engine:
        if not isinstance(self.engine, str):
            return self.engine
        if self.engine != "neural":
            setting = replace(self.setting, language=language, corpus=lambda: self.corpus(language))
            return import_module(f"opinery.syntax.{self.engine}").engine(setting)  # type: ignore[no-any-return]
        if language not in self._learnt:
            engine = shipped(language)
            return replace(engine, decoding=engine.decoding.cut_at(self.min_confidence)) if self._learnt else engine

        from opinery.neural.engine import NeuralEngine

        engine = NeuralEngine.load(self._learnt[language], language)
        return replace(engine, guide=Guide(self.setting.domain.taxonomy, language))

    def fingerprint(self) -> str:
        """Changes whenever anything does that extraction depends on, so that stored results are never stale."""
        if not isinstance(self.engine, str):
            return f"{self.name} {uuid4().hex}"  # Nothing tells whether a caller's own engine has changed.
        folders = [*self._learnt.values()][:1]
        facts: list[object] = []
        if self.engine == "neural":
            folders += models.ENGLISH, models.MULTILINGUAL
        else:
            facts += (
                self.setting.parser,
                self.setting.orientation,
                self.setting.domain.lexicon,
                self.setting.domain.scales,
            )
        if self._learnt or self.engine != "neural":
            facts.append(self.setting.domain.taxonomy)
        if self.counts_corpus:
            facts += [[(review.text, review.rating) for review in self.corpus(language)] for language in LANGUAGES]
        total = hashlib.sha256(json.dumps(facts, default=repr).encode())
        for file in sorted(file for folder in folders for file in folder.glob("*") if file.is_file()):
            with file.open("rb") as content:
                total.update(hashlib.file_digest(content, "sha256").digest())
        return f"{self.name} {__version__} {total.hexdigest()[:16]}"
