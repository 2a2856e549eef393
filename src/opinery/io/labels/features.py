"""Finds the taxonomy's feature for the name in a label, and builds a taxonomy from such names."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import combinations

from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.records import PATH_SEPARATOR, leaf

_ROOT = "product"
_CATEGORY = re.compile(r"[\w/ ]+#[^\W\d][\w/ ]*")  # As "FOOD#STYLE_OPTIONS" in SemEval and ACOS.
_Steps = tuple[str, ...]


def _steps(name: str) -> _Steps:
    parts = name.lower().replace("_", " ").split("#") if _CATEGORY.fullmatch(name) else name.split(">")
    return tuple(" ".join(part.split()) for part in parts if part.strip())


def _key(steps: _Steps) -> _Steps:
    return tuple(step.casefold().replace("_", " ") for step in steps)


class FeatureNames:
    """Looks up full paths, their ends and bare names, in any case."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self._paths: dict[_Steps, list[str]] = defaultdict(list)
        for path in taxonomy.features:
            key = _key(_steps(path))
            for start in range(len(key)):
                self._paths[key[start:]].append(path)

    def path(self, name: str) -> str | None:
        """The full path. A name that several features share stands for the root or its child, if one is among them."""
        if name in self.taxonomy.features:
            return name
        key = _key(_steps(name))
        found = self._paths.get(key, [])
        top = [path for path in found if path.count(PATH_SEPARATOR) <= len(key)]
        return top[0] if top else found[0] if len(found) == 1 else None

    def doubt(self, name: str) -> str:
        """Why the name has no path, with the features that may be meant."""
        if found := self._paths.get(_key(_steps(name))):
            return f"the feature {name!r} may be {' or '.join(map(repr, found[:3]))}"
        by_name = {leaf(path).casefold(): path for path in self.taxonomy.features}
        close = get_close_matches(leaf(name).casefold(), by_name, 1, 0.75)
        return f"the taxonomy has no feature {name!r}" + (f" (the nearest is {by_name[close[0]]!r})" if close else "")


def _root(names: Sequence[str]) -> str:
    """The first step of every path, if most labels begin with it too."""
    paths = [steps for name in names if ">" in name and (steps := _steps(name))]
    firsts = Counter(_key(_steps(name)[:1]) for name in names)
    shared = len({_key(steps[:1]) for steps in paths}) == 1
    return paths[0][0] if shared and 2 * firsts[_key(paths[0][:1])] > len(names) else _ROOT


def _tree(name: str, paths: Sequence[_Steps]) -> Feature:
    below: dict[_Steps, list[_Steps]] = defaultdict(list)
    for path in filter(None, paths):
        below[_key(path[:1])].append(path)
    children = (_tree(group[0][0], [path[1:] for path in group]) for _, group in sorted(below.items()))
    return Feature(name, features=tuple(children))


def taxonomy_of(names: Sequence[str]) -> Taxonomy | None:
    """The smallest tree that has a feature for each label's name."""
    if not names:
        return None
    root = _root(names)
    paths: list[_Steps] = []
    ending: dict[_Steps, set[_Steps]] = defaultdict(set)  # The features so far whose path ends in these steps.
    for name in sorted(dict.fromkeys(names), key=lambda name: -len(_steps(name))):
        steps = _steps(name)
        rooted = _key(steps[:1]) == _key((root,))
        # "bass" beside "sound > bass" is that feature, not a second one.
        if rooted or len(ending[_key(steps)]) != 1:
            paths.append(steps[rooted:])
            for start, end in combinations(range(len(paths[-1]) + 1), 2):
                ending[_key(paths[-1][start:end])].add(_key(paths[-1][:end]))
    return Taxonomy(_tree(root, paths))
