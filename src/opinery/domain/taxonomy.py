"""A product's features as a tree (Cruz et al. 2013), and the YAML that a person edits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from opinery.errors import OpineryError
from opinery.records import PATH_SEPARATOR

MAX_FEATURES = 5000
MAX_WORDS = 100_000
MAX_DEPTH = 12
_KEYS = ("name", "words", "description", "features")


@dataclass(frozen=True, slots=True)
class Feature:
    """A node of the tree. `words` name it or imply it."""

    name: str
    words: tuple[str, ...] = ()
    description: str = ""
    features: tuple[Feature, ...] = ()


@dataclass(frozen=True)
class Taxonomy:
    """The tree. Its root is the product, and holds the overall verdicts."""

    root: Feature

    @cached_property
    def features(self) -> dict[str, Feature]:
        """Every feature by its path, parents before their children."""

        def walk(feature: Feature, path: str) -> Iterator[tuple[str, Feature]]:
            yield path, feature
            for child in feature.features:
                yield from walk(child, path + PATH_SEPARATOR + child.name)

        return dict(walk(self.root, self.root.name))

    def to_yaml(self) -> str:
        def fields(feature: Feature) -> dict[str, Any]:
            values = feature.name, feature.words, feature.description, [fields(child) for child in feature.features]
            return {key: value for key, value in zip(_KEYS, values, strict=True) if value}

        return yaml.dump(fields(self.root), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)

    @classmethod
    def from_yaml(cls, text: str, source: str = "the taxonomy") -> Taxonomy:
        """Parse and check a taxonomy. `source` names it in errors."""
        try:
            # The node tree has line numbers, and leaves "no", "on" and "3.50" as the words that they are.
            node = yaml.compose(text, yaml.SafeLoader)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            where = f"{source}, line {mark.line + 1}" if mark else source
            problem = getattr(error, "problem", None) or "a character that is not allowed"
            raise OpineryError(
                f"{where} is not valid YAML ({problem}). Indent with spaces, and close each bracket and quote."
            ) from None
        except RecursionError:
            raise OpineryError(f"{source} is nested too deeply. Use at most {MAX_DEPTH} levels.") from None
        if not isinstance(node, yaml.MappingNode):
            raise OpineryError(f"{source} holds no taxonomy. Start it with 'name: your product', then 'features:'.")
        return cls(_Parser(source).feature(node, 1))


class _Dumper(yaml.SafeDumper):
    """Writes a feature's words on one line."""


_Dumper.add_representer(tuple, lambda dumper, words: dumper.represent_sequence("tag:yaml.org,2002:seq", words, True))


@dataclass
class _Parser:
    source: str
    features: int = 0
    words: int = 0

    def error(self, node: yaml.Node, message: str) -> OpineryError:
        return OpineryError(f"{self.source}, line {node.start_mark.line + 1}: {message}")

    def text(self, node: yaml.Node | None, what: str) -> str:
        if node is not None and not isinstance(node, yaml.ScalarNode):
            raise self.error(node, f"{what} must be plain text. Put it in quotes.")
        return " ".join(node.value.split()) if node else ""

    def items(self, node: yaml.Node | None, key: str) -> list[yaml.Node]:
        """The items of a list, or of a line such as `words: sound, audio`."""
        if isinstance(node, yaml.MappingNode):
            raise self.error(node, f"'{key}' must be a list. Start each item with '- '.")
        if isinstance(node, yaml.ScalarNode):
            parts = [] if node.tag.endswith(":null") else filter(str.strip, node.value.split(","))
            return [yaml.ScalarNode(node.tag, part, node.start_mark) for part in parts]
        return node.value if node else []

    def fields(self, node: yaml.Node) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            return {"name": node}
        fields = {}
        for key_node, value in node.value:
            key = self.text(key_node, "a key")
            if key not in _KEYS:
                raise self.error(key_node, f"unknown key '{key}'. A feature has only {', '.join(_KEYS)}.")
            if key in fields:
                raise self.error(key_node, f"'{key}' is given twice. Start each new feature with '- name:'.")
            fields[key] = value
        return fields

    def feature(self, node: yaml.Node, depth: int) -> Feature:
        fields = self.fields(node)
        name = self.text(fields.get("name"), "a name")
        if not name:
            raise self.error(node, "a feature has no name. Add 'name:'.")
        if PATH_SEPARATOR in f" {name} ":
            raise self.error(node, f"the name '{name}' holds '>', which joins paths. Nest it under 'features' instead.")
        words = [self.text(word, "a word") for word in self.items(fields.get("words"), "words")]
        self.features += 1
        self.words += len(words)
        if self.features > MAX_FEATURES or self.words > MAX_WORDS or depth > MAX_DEPTH:
            limits = f"{MAX_FEATURES:,} features, {MAX_WORDS:,} words and {MAX_DEPTH} levels"
            raise self.error(node, f"the taxonomy is too large. Keep it within {limits}.")
        children: dict[str, Feature] = {}
        for child_node in self.items(fields.get("features"), "features"):
            child = self.feature(child_node, depth + 1)
            if children.setdefault(child.name.casefold(), child) is not child:
                raise self.error(child_node, f"'{name}' has two features named '{child.name}'. Merge or rename them.")
        description = self.text(fields.get("description"), "a description")
        return Feature(name, tuple(filter(None, words)), description, tuple(children.values()))
