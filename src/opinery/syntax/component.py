"""The default extractor as a spaCy component: `nlp.add_pipe("opinery")`.

The opinions are kept in `doc.user_data` as plain data, so that a `DocBin` and worker processes carry them.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from opinery.domain.resources import Domain
from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.domain import TAXONOMY, read_taxonomy, taxonomy_file
from opinery.neural.models import MIN_CONFIDENCE
from opinery.records import Opinion
from opinery.text.wordlists import WORDS

_KEY = "opinery"


def opinions_of(doc: Doc) -> list[Opinion]:
    """What `doc._.opinions` gives. Their offsets point into `doc.text`."""
    return [Opinion.from_dict(fields) for fields in json.loads(doc.user_data.get(_KEY, "[]"))]


def _spans(doc: Doc, opinions: Iterable[Opinion], part: str) -> list[Span]:
    """The tokens under each opinion's words or aspect, labelled with its polarity, and with its feature as `kb_id`."""
    found = (
        doc.char_span(span.start, span.end, each.polarity, each.feature or "", alignment_mode="expand")
        for each in opinions
        if (span := getattr(each, part))
    )
    return list(filter(None, found))


class Opinery:
    """Sets `doc._.opinions`, `doc.spans["opinions"]` and `doc.spans["aspects"]`. It needs no other component."""

    def __init__(self, language: str, taxonomy: Taxonomy | None = None, min_confidence: float = MIN_CONFIDENCE) -> None:
        # spaCy imports this module for every pipeline that anyone makes, so the heavy parts wait until here.
        from opinery.neural.engine import NeuralEngine

        if language not in WORDS:
            raise OpineryError(f"There is no model for the language '{language}'. Set language to: {', '.join(WORDS)}.")
        if not 0 <= min_confidence <= 1:
            raise OpineryError(f"The minimum confidence is {min_confidence}. Give a number from 0 to 1.")
        self.language, self.min_confidence = language, min_confidence
        self._engine = NeuralEngine.load(language=language)
        self._use(taxonomy)
        Doc.set_extension("opinions", getter=opinions_of, force=True)

    def _use(self, taxonomy: Taxonomy | None) -> None:
        from opinery.domain.placing import Placer
        from opinery.text.vectors import embed

        self.taxonomy, self._place = taxonomy, Placer(Domain(taxonomy), embed)

    def __call__(self, doc: Doc) -> Doc:
        (found,) = self._engine.extract([doc.text])
        opinions = [self._place(each, self.language) for each in found if each.confidence >= self.min_confidence]
        doc.user_data[_KEY] = json.dumps([each.to_dict() for each in opinions])
        doc.spans["opinions"], doc.spans["aspects"] = _spans(doc, opinions, "opinion"), _spans(doc, opinions, "aspect")
        return doc

    def __reduce__(self) -> tuple[Any, ...]:
        """Worker processes load the model themselves."""
        return Opinery, (self.language, self.taxonomy, self.min_confidence)

    def set_taxonomy(self, path: str | Path) -> None:
        """Place opinions in the taxonomy of this file. It is saved with the pipeline."""
        self._use(read_taxonomy(Path(path)))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return taxonomy_file(self.taxonomy) if self.taxonomy else b""

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "Opinery":
        self._use(Taxonomy.from_yaml(content.decode()) if content else None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, TAXONOMY).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Opinery":
        file = Path(path, TAXONOMY)
        self._use(read_taxonomy(file) if file.stat().st_size else None)
        return self


@Language.factory("opinery", default_config={"language": None, "min_confidence": MIN_CONFIDENCE}, assigns=["doc.spans"])
def create(nlp: Language, name: str, language: str | None, min_confidence: float) -> Opinery:
    """`language` is by default the pipeline's."""
    return Opinery(language or str(nlp.lang), min_confidence=min_confidence)
