"""Writes an edited taxonomy in the layout of its earlier file, and takes each comment along with its feature.

Round-trip YAML libraries tie a comment to whatever precedes it, so moving or deleting a feature misplaces or loses it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import yaml

from opinery.domain.editing import Edited
from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.records import PATH_SEPARATOR, leaf

_TAG = "tag:yaml.org,2002:"
_INDENTED_LISTS = re.compile(r"^( *)(?:- )?features: *(?:#.*)?\n(?: *(?:#.*)?\n)*\1 +- ", re.MULTILINE)
_BREAK = re.compile("\r\n|[\r\x85\u2028\u2029]")  # YAML counts all of these as line ends.


class _Place(NamedTuple):
    """What a line begins: a key of a feature, or one of its words."""

    path: str
    key: str = "name"
    word: str = ""


def _fields(node: yaml.Node) -> dict[str, yaml.Node]:
    return {key.value: value for key, value in node.value} if isinstance(node, yaml.MappingNode) else {"name": node}


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


class _File:
    """A taxonomy's text, with each feature's node and the place that each line begins."""

    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.removesuffix("\n").split("\n")
        self.taxonomy = Taxonomy.from_yaml(text)
        root = cast(yaml.Node, yaml.compose(text, yaml.SafeLoader))
        self.nodes = dict(self._walk(root, self.taxonomy.root.name))
        self.scalars: list[Any] = [token for token in yaml.scan(text) if isinstance(token, yaml.ScalarToken)]
        self.places: dict[int, _Place] = {}
        for path, node in self.nodes.items():
            self.places.setdefault(node.start_mark.line, _Place(path))
            for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
                self.places.setdefault(key.start_mark.line, _Place(path, key.value))
            for word in _items(_fields(node).get("words")):
                self.places.setdefault(word.start_mark.line, _Place(path, "words", word.value))

    def _walk(self, node: yaml.Node, path: str) -> Iterator[tuple[str, yaml.Node]]:
        yield path, node
        children = self.taxonomy.features[path].features
        for child, item in zip(children, _items(_fields(node).get("features")), strict=False):
            yield from self._walk(item, path + PATH_SEPARATOR + child.name)

    def comments(self) -> Iterator[tuple[_Place | None, str, bool]]:
        """Each comment or blank line, its place (None at the end), and whether it stands beside that or above."""
        letters = list(self.text)
        for token in self.scalars:
            start, end = token.start_mark.index, token.end_mark.index
            if token.style in ("|", ">"):
                start = self.text.find("\n", start) % (end + 1)  # Its first line may end in a comment.
            letters[start:end] = re.sub(".", "x", self.text[start:end])
        above: list[str] = []
        place = _Place(self.taxonomy.root.name)
        for number, (line, masked) in enumerate(zip(self.lines, "".join(letters).split("\n"), strict=False)):
            if number in self.places:
                place = self.places[number]
                yield from ((place, comment, False) for comment in above)
                above = []
            code, sign, _ = masked.partition("#")
            if not code.strip():
                above.append(line.strip())
            elif sign:
                yield place, line[len(code) :].rstrip(), True
        yield from ((None, comment, False) for comment in above)


def _node(feature: Feature, path: str, old: _File, edited: Edited) -> yaml.Node:
    """What has not changed keeps its node, and so its quotes, brackets and order."""
    source = edited.sources.get(path, "")
    before, node = old.taxonomy.features.get(source, Feature("")), old.nodes.get(source)
    if node and before == feature:
        return node
    if isinstance(node, yaml.ScalarNode) and feature == Feature(feature.name):
        return yaml.ScalarNode(_TAG + "str", feature.name)
    fields = _fields(node) if node else {}
    for key in ("name", "words", "description", "features"):
        value, earlier = getattr(feature, key), fields.get(key)
        if earlier and value == getattr(before, key):
            continue
        if not value:
            fields.pop(key, None)
        elif key == "words":
            words = [yaml.ScalarNode(_TAG + "str", word) for word in value]
            fields[key] = yaml.SequenceNode(_TAG + "seq", words, flow_style=getattr(earlier, "flow_style", True))
        elif key == "features":
            items = [_node(child, path + PATH_SEPARATOR + child.name, old, edited) for child in value]
            flow = getattr(earlier, "flow_style", False) and all(isinstance(item, yaml.ScalarNode) for item in items)
            fields[key] = yaml.SequenceNode(_TAG + "seq", items, flow_style=flow)
        else:
            fields[key] = yaml.ScalarNode(_TAG + "str", value)
    keys = sorted(fields, key=lambda key: key == "features")
    return yaml.MappingNode(_TAG + "map", [(yaml.ScalarNode(_TAG + "str", key), fields[key]) for key in keys])


class _IndentingDumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def rewritten(text: str, edited: Edited) -> str:
    """The file for `edited.taxonomy`, given the `text` of the one that was edited."""
    old = _File(_BREAK.sub("\n", text))
    root = edited.taxonomy.root
    dumper = _IndentingDumper if _INDENTED_LISTS.search(old.text) else yaml.SafeDumper
    new = _File(yaml.serialize(_node(root, root.name, old, edited), Dumper=dumper, allow_unicode=True, width=110))
    starts = {_Place(path): node.start_mark.line for path, node in new.nodes.items()}
    starts |= {place: number for number, place in new.places.items()}
    # A line that ends within a scalar can take no comment at its end, nor the next one above it.
    cut = {number for token in new.scalars for number in range(token.start_mark.line, token.end_mark.line)}
    above, beside = defaultdict(list), defaultdict(list)
    paths = list(old.taxonomy.features)
    for place, comment, is_beside in old.comments():
        if place and place.path not in edited.moves:  # Deleted: its comments stay where it stood.
            comment = comment and f"{comment} (was on: {leaf(place.path)})"
            later = [path for path in paths[paths.index(place.path) :] if path in edited.moves]
            place, is_beside = _Place(later[0]) if later else None, False
        number = len(new.lines)
        if place:
            path = edited.moves[place.path]
            nearest = place._replace(path=path), _Place(path, place.key), _Place(path), _Place(root.name)
            number = next(starts[one] for one in nearest if one in starts)
        if is_beside and number not in cut:
            beside[number].append(comment)
        else:
            above[max((line for line in range(number + 1) if line - 1 not in cut), default=0)].append(comment)
    lines = []
    for number, line in enumerate([*new.lines, ""]):
        indent = line[: len(line) - len(line.lstrip())]
        lines += [comment and indent + comment for comment in above[number]]
        lines.append("  ".join([line, *beside[number]]))
    return ("\r\n" if "\r\n" in text else "\n").join(lines)
