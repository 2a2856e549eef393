"""What a person changes in a run folder: its taxonomy, its labels, and the history from which edits are undone.

Every change names the version that it was made from, so that no tab or text editor overwrites another in silence.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from opinery.domain.editing import Edit, Edited, apply, follow
from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io import transaction
from opinery.io.comments import rewritten
from opinery.io.domain import TAXONOMY, read_taxonomy
from opinery.io.folder import digest
from opinery.io.labelled import LABELS, LabelFile
from opinery.io.reviews.files import open_text
from opinery.records import Analysis, Opinion, leaf

HISTORY = "history.json"
_UNDOABLE = 50


class ConflictError(OpineryError):
    """What was to be changed has changed in the meantime."""


@dataclass(frozen=True)
class Step:
    """An edit, with what undoing it takes. `before` holds the earlier file's bytes, as Latin-1."""

    summary: str
    before: str
    after: str  # The digest of the taxonomy's file.
    refused: str | None = None
    sources: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str | None] = field(default_factory=dict)  # The earlier features, by `_label_id`.


@dataclass(frozen=True)
class State:
    """The taxonomy and its history at one moment. `refused` holds the words not to be suggested again."""

    content: bytes
    taxonomy: Taxonomy
    steps: tuple[Step, ...]
    refused: frozenset[str]
    version: str

    @property
    def undoable(self) -> Step | None:
        """None once the file was edited elsewhere, as undoing would then lose that."""
        return self.steps[-1] if self.steps and self.steps[-1].after == digest(self.content) else None


def _text(content: bytes) -> str:
    with open_text(BytesIO(content), None) as text:
        return text.read()


@lru_cache(4)
def _state(content: bytes, history: bytes, folder: Path) -> State:
    try:
        taxonomy = Taxonomy.from_yaml(_text(content))
    except OpineryError:
        taxonomy = read_taxonomy(folder / TAXONOMY)  # Its errors name the file.
    try:
        kept = json.loads(history or b'{"steps": [], "refused": []}')
        steps, refused = tuple(Step(**step) for step in kept["steps"]), frozenset(kept["refused"])
    except (ValueError, KeyError, TypeError):
        raise OpineryError(f"{folder / HISTORY} is damaged. Delete it: only the undo history is lost.") from None
    return State(content, taxonomy, steps, refused, digest(content + history))


@lru_cache(2)
def _labels(content: bytes, taxonomy: Taxonomy, file: Path) -> LabelFile:
    try:
        return LabelFile(_text(content), taxonomy)
    except OpineryError:
        raise OpineryError(f"{file} is not text in a known encoding. Save it as UTF-8.") from None


def _history(steps: tuple[Step, ...], refused: frozenset[str]) -> bytes:
    return json.dumps({"refused": sorted(refused), "steps": [asdict(step) for step in steps[-_UNDOABLE:]]}).encode()


def _label_id(review: Analysis, label: Opinion, feature: str | None) -> str:
    return digest(repr((review.text, label.aspect, label.opinion, feature)).encode())


class Workspace:
    """Reads the files anew on each call, as anything may have written them since."""

    def __init__(self, path: Path) -> None:
        self.path = path
        transaction.recover(path)

    def state(self) -> State:
        file, history = self.path / TAXONOMY, self.path / HISTORY
        if not file.is_file():
            raise OpineryError(f"{file} is gone. Put it back, or find the features anew: opinery report {self.path}")
        return _state(file.read_bytes(), history.read_bytes() if history.exists() else b"", self.path)

    def labels(self, state: State) -> LabelFile:
        file = self.path / LABELS
        return _labels(file.read_bytes() if file.exists() else b"", state.taxonomy, file)

    def edit(self, version: str, edit: Edit, check: Callable[[Taxonomy], object] = lambda taxonomy: None) -> Edited:
        """Make an edit, unless `check` raises for the result."""
        with transaction.locked(self.path):
            state = self._state_at(version)
            edited = apply(edit, state.taxonomy)
            if edited.taxonomy == state.taxonomy:
                raise OpineryError(f"That would change nothing in '{leaf(edit.feature)}'.")
            text = rewritten(_text(state.content), edited)
            check(Taxonomy.from_yaml(text))
            earlier: dict[str, str | None] = {}

            def moved(review: Analysis, label: Opinion) -> str | None:
                if label.feature not in state.taxonomy.features:
                    return label.feature
                if (feature := edited.feature_of(label, review.language or "en")) != label.feature:
                    earlier[_label_id(review, label, feature)] = label.feature
                return feature

            labels = self.labels(state).with_features(moved)
            sources = {new: old for new, old in edited.sources.items() if new != old}
            sources |= {edited.split[1]: edit.feature} if edited.split else {}
            before, after = state.content.decode("latin-1"), digest(text.encode())
            step = Step(edited.summary, before, after, sources=sources, labels=earlier)
            self._save(version, text.encode(), labels, _history((*state.steps, step), state.refused))
            return edited

    def refuse(self, version: str, word: str) -> str:
        """Stop suggesting a word, and say so."""
        with transaction.locked(self.path):
            state = self._state_at(version)
            step = Step(f"Refused “{word}”", "", digest(state.content), refused=word)
            self._save(version, None, None, _history((*state.steps, step), state.refused | {word}))
            return step.summary

    def undo(self, version: str) -> str:
        """Take back the last edit, in the labels too, and say which it was. Labels made since are kept."""
        with transaction.locked(self.path):
            state = self._state_at(version)
            if not (step := state.undoable):
                raise OpineryError(f"There is nothing to undo since {TAXONOMY} was last written by something else.")
            before = step.before.encode("latin-1") or state.content
            moves = {path: path for path in Taxonomy.from_yaml(_text(before)).features} | step.sources

            def back(review: Analysis, label: Opinion) -> str | None:
                usual = follow(label.feature, moves) if label.feature in state.taxonomy.features else label.feature
                return step.labels.get(_label_id(review, label, label.feature), usual)

            history = _history(state.steps[:-1], state.refused - {step.refused})
            self._save(version, before if step.before else None, self.labels(state).with_features(back), history)
            return step.summary

    def label(self, version: str, text: str, review: Analysis | None) -> None:
        """Save the labels of the review with this text, or remove them."""
        with transaction.locked(self.path):
            state = self.state()
            labels = self.labels(state)
            if labels.version(text) != version:
                raise ConflictError("This review's labels were changed in another tab or program. Reload to see them.")
            for label in review.opinions if review else ():
                if label.feature is not None and label.feature not in state.taxonomy.features:
                    raise ConflictError(
                        f"The taxonomy no longer has '{label.feature}'. Reload the page, and choose again."
                    )
            transaction.save(self.path, {LABELS: labels.with_review(text, review)})

    def _state_at(self, version: str) -> State:
        if (state := self.state()).version != version:
            raise ConflictError("The taxonomy was changed in another tab or program. Look at it again, then retry.")
        return state

    def _save(self, version: str, taxonomy: bytes | None, labels: bytes | None, history: bytes) -> None:
        self._state_at(version)  # A text editor takes no lock.
        files = {TAXONOMY: taxonomy, LABELS: labels, HISTORY: history}
        transaction.save(self.path, {name: content for name, content in files.items() if content is not None})
