"""Compiles what discovery needs of WordNet 3.0 into one table: python -m recipes.wordnet WORDNET

WORDNET is the folder with `data.adj` and `index.noun`, such as `corpora/wordnet` of the NLTK data.
"""

import gzip
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from opinery.domain.wordnet import TABLE
from opinery.text import vocabulary

SENSES = 3
# Kinds of noun, by WordNet's lexicographer file or by an ancestor.
FILES = {8: "body", 13: "food", 18: "person", 23: "quantity", 28: "time"}
ANCESTORS = {"beverage": "drink", "worker": "worker", "administrator": "worker", "dessert": "dessert"}


class Synset(NamedTuple):
    file: int
    satellite: bool
    words: list[str]
    pointers: list[tuple[str, str]]

    def targets(self, symbol: str) -> list[str]:
        return [target for kind, target in self.pointers if kind == symbol]


def fields(path: Path) -> Iterator[list[str]]:
    lines = path.read_text(encoding="latin-1").splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def synsets(path: Path) -> dict[str, Synset]:
    found = {}
    for offset, file, kind, count, *rest in fields(path):
        end = 2 * int(count, 16)
        pointers = rest[end + 1 : end + 1 + 4 * int(rest[end])]
        found[offset] = Synset(
            int(file), kind == "s", rest[:end:2], list(zip(pointers[::4], pointers[1::4], strict=True))
        )
    return found


def senses(path: Path) -> dict[str, list[str]]:
    """The commonest synsets of each word in the vocabulary."""
    return {line[0]: line[-int(line[2]) :][:SENSES] for line in fields(path) if line[0] in vocabulary.rows()}


def main(folder: Path) -> None:
    adjectives, nouns = synsets(folder / "data.adj"), synsets(folder / "data.noun")

    def adjective_sense(offset: str) -> list[int | str]:
        head = adjectives[offset].targets("&")[0] if adjectives[offset].satellite else offset
        poles = [head, *adjectives[head].targets("!")]
        attributes = [nouns[target].words[0] for pole in poles for target in adjectives[pole].targets("=")]
        return [int(offset), int(head), int(min(poles)), next(iter(attributes), "").replace("_", " ")]

    @cache
    def inherited(offset: str) -> str:
        above = (inherited(parent) for parent in nouns[offset].targets("@"))
        return ANCESTORS.get(nouns[offset].words[0]) or next(filter(None, above), "")

    def noun_sense(offset: str) -> list[int | str]:
        return [int(offset), inherited(offset) or FILES.get(nouns[offset].file, "")]

    table = {
        "adjectives": {word: [*map(adjective_sense, found)] for word, found in senses(folder / "index.adj").items()},
        "nouns": {word: [*map(noun_sense, found)] for word, found in senses(folder / "index.noun").items()},
    }
    TABLE.write_bytes(gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
