"""Compiles what we need of WordNet 3.0 and SentiWordNet 3.0 into one table: python -m recipes.wordnet CORPORA

CORPORA holds `wordnet/data.adj` and `sentiwordnet/SentiWordNet_3.0.0.txt`, as `corpora` of the NLTK data does.
"""

import gzip
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from opinery.domain.wordnet import TABLE
from opinery.text import vocabulary
from opinery.text.wordlists import WORDS

SENSES = 3
# Kinds of noun, by WordNet's lexicographer file or by an ancestor.
FILES = {8: "body", 13: "food", 18: "person", 23: "quantity", 28: "time"}
ANCESTORS = {"beverage": "drink", "worker": "worker", "administrator": "worker", "dessert": "dessert"}
RELATED = {"&": 1, "^": 1, "!": -1}  # Similar to, see also, and antonym.
PARTS = {"ADJ": "adj", "ADV": "adv", "NOUN": "noun", "VERB": "verb"}
LETTERS = {"a": "ADJ", "r": "ADV", "n": "NOUN", "v": "VERB"}


class Synset(NamedTuple):
    file: int
    satellite: bool
    words: list[str]
    pointers: list[tuple[str, str, str]]  # The symbol, the target, and the numbers of the two words in hexadecimal.

    def targets(self, symbol: str) -> list[str]:
        return [target for kind, target, _ in self.pointers if kind == symbol]

    @property
    def lemmas(self) -> list[str]:
        """Its words without markers such as "(p)"."""
        return [word.partition("(")[0].lower() for word in self.words]


def fields(path: Path) -> Iterator[list[str]]:
    lines = path.read_text(encoding="latin-1").splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def synsets(path: Path) -> dict[str, Synset]:
    found = {}
    for offset, file, kind, count, *rest in fields(path):
        end = 2 * int(count, 16)
        pointers = rest[end + 1 : end + 1 + 4 * int(rest[end])]
        found[offset] = Synset(
            int(file), kind == "s", rest[:end:2], list(zip(pointers[::4], pointers[1::4], pointers[3::4], strict=True))
        )
    return found


def senses(path: Path) -> dict[str, list[str]]:
    """The commonest synsets of each word in the vocabulary."""
    return {line[0]: line[-int(line[2]) :][:SENSES] for line in fields(path) if line[0] in vocabulary.rows()}


def sense_table(folder: Path) -> dict[str, object]:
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

    return {
        "adjectives": {word: [*map(adjective_sense, found)] for word, found in senses(folder / "index.adj").items()},
        "nouns": {word: [*map(noun_sense, found)] for word, found in senses(folder / "index.noun").items()},
    }


def sentiments(path: Path) -> dict[str, dict[str, int]]:
    """Each word's score in hundredths, over all its senses."""
    found = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        if line[:1] in LETTERS:
            letter, _, positive, negative, words = line.split("\t")[:5]
            for word, rank in (each.split("#") for each in words.split()):
                found[LETTERS[letter], word].append((float(positive) - float(negative), 1 / int(rank)))
    table: dict[str, dict[str, int]] = {pos: {} for pos in PARTS}
    for (pos, word), scores in sorted(found.items()):
        values, weights = zip(*scores, strict=True)
        if word in vocabulary.rows() and (score := round(100 * np.average(values, weights=weights))):
            table[pos][word] = score
    return table


def leanings(adjectives: dict[str, Synset], index: dict[str, list[str]]) -> dict[str, int]:
    """The mean distance to the negative seeds less that to the positive, in hundredths of the widest such gap.

    Steps lead between a word and its senses, and between related senses. A step to an antonym turns a seed round.
    """
    steps = defaultdict(list)
    for word, offsets in index.items():
        for offset in offsets:
            steps[word].append((offset, 1))
            steps[offset].append((word, 1))
    for offset, synset in adjectives.items():
        steps[offset] += [(target, sign) for symbol, sign in RELATED.items() for target in synset.targets(symbol)]
    gaps: Counter[str] = Counter()
    for side, seeds in (1, WORDS["en"].positive_seeds), (-1, WORDS["en"].negative_seeds):
        for seed in seeds:
            distances, waiting = {(seed, side): 0}, [(seed, side)]
            for node, sign in waiting:
                for reached in ((target, sign * turn) for target, turn in steps[node]):
                    if reached not in distances:
                        distances[reached] = distances[node, sign] + 1
                        waiting.append(reached)
            gaps.update({word: distances.get((word, -1), 0) - distances.get((word, 1), 0) for word in index})
    widest = max(map(abs, gaps.values()))
    return {word: round(100 * gap / widest) for word, gap in gaps.items() if gap}


def opinion_table(folder: Path, sentiwordnet: Path) -> dict[str, object]:
    sentiment = sentiments(sentiwordnet)
    synonyms, antonyms = {}, {}
    for pos, name in PARTS.items():
        data, index = synsets(folder / f"data.{name}"), senses(folder / f"index.{name}")
        members = defaultdict(list)
        for word, offsets in index.items():
            for offset in offsets if pos != "NOUN" or word in sentiment[pos] else ():
                members[offset].append(word)
        synonyms[pos] = sorted({" ".join(words) for words in members.values() if len(words) > 1})
        opposed = (
            (data[offset].lemmas[int(numbers[:2], 16) - 1], data[target].lemmas[int(numbers[2:], 16) - 1], words)
            for offset, words in members.items()
            for symbol, target, numbers in data[offset].pointers
            if symbol == "!"
        )
        antonyms[pos] = sorted({" ".join(sorted((a, b))) for a, b, words in opposed if a in words and b in index})
    leaning = leanings(synsets(folder / "data.adj"), senses(folder / "index.adj"))
    return {"synonyms": synonyms, "antonyms": antonyms, "sentiment": sentiment, "leaning": leaning}


def main(corpora: Path) -> None:
    folder = corpora / "wordnet"
    parts = sense_table(folder), opinion_table(folder, corpora / "sentiwordnet" / "SentiWordNet_3.0.0.txt")
    lines = "\n".join(json.dumps(part, separators=(",", ":")) for part in parts)
    TABLE.write_bytes(gzip.compress(lines.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
