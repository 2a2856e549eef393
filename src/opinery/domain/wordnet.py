"""The shipped extract of WordNet 3.0: each word's commonest senses, commonest first."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

TABLE = Path(__file__).with_name("wordnet.json.gz")


class AdjectiveSense(NamedTuple):
    """Synonyms share a `synset`, near-synonyms a `pole`, and antonyms a `scale`. "Tiny" has the attribute "size"."""

    synset: int
    pole: int
    scale: int
    attribute: str


class NounSense(NamedTuple):
    """`kind` is body, dessert, drink, food, person, quantity, time, worker or empty."""

    synset: int
    kind: str


@cache
def _table() -> Any:
    return json.loads(gzip.decompress(TABLE.read_bytes()))


def adjective(word: str) -> list[AdjectiveSense]:
    return [AdjectiveSense(*sense) for sense in _table()["adjectives"].get(word, ())]


def noun(word: str) -> list[NounSense]:
    return [NounSense(*sense) for sense in _table()["nouns"].get(word, ())]
