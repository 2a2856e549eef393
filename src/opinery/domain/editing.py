"""The changes that a person makes to a taxonomy. Each says where the features went, so that labels can follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.errors import OpineryError
from opinery.records import PATH_SEPARATOR, Opinion, leaf
from opinery.text.terms import term

Action = Literal["add", "rename", "describe", "move", "merge", "split", "delete", "add_words", "remove_words"]
_LONGEST_NAME, _LONGEST_DESCRIPTION = 120, 1000


@dataclass(frozen=True)
class Edit:
    """What to do to `feature`, a path.

    `add` makes the sub-feature `name`, with `words`. `move` and `merge` take it `to` another path. `split` gives some
    of its `words` to a new feature `name`, which goes under `to`.
    """

    action: Action
    feature: str
    to: str = ""
    name: str = ""
    words: tuple[str, ...] = ()
    description: str = ""


@dataclass(frozen=True)
class Edited:
    """`moves` has the new path of each earlier feature that was not deleted. `sources` has the reverse, one each."""

    taxonomy: Taxonomy
    summary: str
    moves: Mapping[str, str]
    sources: Mapping[str, str]
    split: tuple[Edit, str] | None = None

    def feature_of(self, label: Opinion, language: str = "en") -> str | None:
        """Where a label belongs now. One on a deleted feature goes up, but never becomes an overall verdict."""
        if self.split and label.feature == self.split[0].feature:
            edit, path = self.split
            spans = [f" {term(span.text, language)} " for span in (label.aspect, label.opinion) if span]
            if any(f" {term(word, language)} " in span for word in (edit.name, *edit.words) for span in spans):
                return path
        return follow(label.feature, self.moves)


def follow(path: str | None, moves: Mapping[str, str]) -> str | None:
    """Where `path` went, or else its parent, unless that is the root."""
    if path is None or path in moves:
        return path and moves[path]
    parent = path.rpartition(PATH_SEPARATOR)[0]
    return moves.get(parent) if PATH_SEPARATOR in parent else None


def _clean(text: str, longest: int = _LONGEST_NAME) -> str:
    text = " ".join(text.split())
    if len(text) > longest:
        raise OpineryError(f"'{text[:30]}…' has {len(text):,} characters. Use at most {longest:,}.")
    if any(ord(letter) < 0x20 or 0x7F <= ord(letter) < 0xA0 or letter in "\ufeff\ufffe\uffff" for letter in text):
        raise OpineryError(f"{text!r} holds a control character. Type it again without.")
    return text


def _name(text: str) -> str:
    if not (name := _clean(text)) or PATH_SEPARATOR in f" {name} ":
        raise OpineryError(f"'{name}' cannot name a feature. Give a name without '>', which joins paths.")
    return name


@dataclass(eq=False)
class _Draft:
    """A feature that can be changed in place. `was` holds the earlier paths that it stands for, its own first."""

    name: str
    words: list[str] = field(default_factory=list)
    description: str = ""
    was: list[str] = field(default_factory=list)
    parent: _Draft | None = None
    children: list[_Draft] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.parent.path + PATH_SEPARATOR + self.name if self.parent else self.name

    def walk(self) -> Iterator[_Draft]:
        yield self
        for child in self.children:
            yield from child.walk()

    def frozen(self) -> Feature:
        return Feature(self.name, tuple(self.words), self.description, tuple(child.frozen() for child in self.children))

    def child(self, name: str) -> _Draft | None:
        return next((child for child in self.children if child.name.casefold() == name.casefold()), None)

    def check_free(self, name: str, but: _Draft | None = None) -> None:
        if self.child(name) not in (None, but):
            raise OpineryError(f"'{self.name}' has a feature '{name}' already. Merge them, or choose another name.")

    def adopt(self, child: _Draft) -> _Draft:
        self.check_free(child.name)
        self.children.append(child)
        child.parent = self
        return child

    def detach(self) -> _Draft:
        """Take it out of the tree, and return its parent."""
        if self.parent is None:
            raise OpineryError(f"'{self.name}' is the product itself. It cannot be moved, merged or deleted.")
        self.parent.children.remove(self)
        return self.parent

    def add_words(self, words: Iterable[str]) -> None:
        for word in words:
            if word.casefold() not in map(str.casefold, (self.name, *self.words)):
                self.words.append(word)

    def remove_words(self, words: Iterable[str]) -> None:
        unwanted = set(map(str.casefold, words))
        self.words = [word for word in self.words if word.casefold() not in unwanted]

    def take_children(self, other: _Draft) -> None:
        for child in other.children:
            if namesake := self.child(child.name):
                namesake.absorb(child)
            else:
                self.adopt(child)

    def absorb(self, other: _Draft) -> None:
        """Placing goes by names, words and descriptions, so the other's opinions come along with them."""
        self.add_words([other.name, *other.words])
        self.description = "; ".join(dict.fromkeys(filter(None, (self.description, other.description))))
        self.was += other.was
        self.take_children(other)


def _change(edit: Edit, draft: _Draft, target: _Draft) -> str:
    """Makes the edit, and says what was done."""
    name, words = draft.name, [*filter(None, map(_clean, edit.words))]
    listed = ", ".join(f"“{word}”" for word in words)
    if edit.action in ("move", "merge") and target in draft.walk():
        raise OpineryError(f"'{name}' cannot go into itself or one of its own features. Choose another.")
    if edit.action in ("add_words", "remove_words") and not words:
        raise OpineryError("No word was given. Type one, or several with commas between them.")
    match edit.action:
        case "add":
            draft.adopt(_Draft(_name(edit.name))).add_words(words)
            return f"Added {draft.children[-1].name} under {name}"
        case "rename":
            if draft.parent:
                draft.parent.check_free(_name(edit.name), but=draft)
            draft.name = _name(edit.name)
            draft.remove_words([draft.name])
            draft.add_words([name])  # What people call it has not changed.
            return f"Renamed {name} to {draft.name}"
        case "describe":
            draft.description = _clean(edit.description, _LONGEST_DESCRIPTION)
            return f"Described {name}"
        case "move":
            draft.detach()
            target.adopt(draft)
            return f"Moved {name} under {target.name}"
        case "merge":
            draft.detach()
            target.absorb(draft)
            return f"Merged {name} into {target.name}"
        case "split":
            new = target.adopt(_Draft(_name(edit.name)))
            new.add_words(words)
            draft.remove_words([new.name, *words])
            return f"Split {new.name} from {name}"
        case "delete":
            draft.detach().take_children(draft)
            return f"Deleted {name}"
        case "add_words":
            draft.add_words(words)
            return f"Added {listed} to {name}"
        case "remove_words":
            draft.remove_words(words)
            return f"Removed {listed} from {name}"


def apply(edit: Edit, taxonomy: Taxonomy) -> Edited:
    """The taxonomy after `edit`."""
    drafts: dict[str, _Draft] = {}
    for path, feature in taxonomy.features.items():
        drafts[path] = _Draft(feature.name, list(feature.words), feature.description, [path])
        if parent := path.rpartition(PATH_SEPARATOR)[0]:
            drafts[path].parent = drafts[parent]
            drafts[parent].children.append(drafts[path])
    to = edit.to if edit.action in ("move", "merge") else edit.to or edit.feature
    for path in {edit.feature, to} - drafts.keys():
        raise OpineryError(f"There is no feature '{leaf(path)[:_LONGEST_NAME]}'. Give the full path of one that is.")
    summary = _change(edit, drafts[edit.feature], drafts[to])
    root = drafts[taxonomy.root.name]
    moves = {old: draft.path for draft in root.walk() for old in draft.was}
    sources = {draft.path: draft.was[0] for draft in root.walk() if draft.was}
    split = (edit, drafts[to].children[-1].path) if edit.action == "split" else None
    return Edited(Taxonomy(root.frozen()), summary, moves, sources, split)
