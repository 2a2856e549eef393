"""The shipped extract of WordNet 3.0 and SentiWordNet 3.0: each word's commonest senses, commonest first.

A `pos` is ADJ, ADV, NOUN or VERB. Any other, like an unknown word, has no relations and the score 0.
"""

import gzip
import json
from collections import defaultdict
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

TABLE = Path(__file__).with_name("wordnet.json.gz")
# The table is a line of JSON for each of these, so that discovery reads no more than it needs.
_SENSES, _OPINIONS = range(2)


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
def _table(part: int) -> Any:
    with gzip.open(TABLE) as lines:
        return json.loads(next(islice(lines, part, None)))


def adjective(word: str) -> list[AdjectiveSense]:
    return [AdjectiveSense(*sense) for sense in _table(_SENSES)["adjectives"].get(word, ())]


def noun(word: str) -> list[NounSense]:
    return [NounSense(*sense) for sense in _table(_SENSES)["nouns"].get(word, ())]


@cache
def _related(relation: str, pos: str) -> dict[str, set[str]]:
    related: dict[str, set[str]] = defaultdict(set)
    for group in map(str.split, _table(_OPINIONS)[relation].get(pos, ())):
        for word in group:
            related[word] |= {*group} - {word}
    return dict(related)


def synonyms(word: str, pos: str = "ADJ") -> list[str]:
    """The words with which it shares one of the commonest senses of both. Of nouns, only the evaluative have any."""
    return sorted(_related("synonyms", pos).get(word, ()))


def antonyms(word: str, pos: str = "ADJ") -> list[str]:
    return sorted(_related("antonyms", pos).get(word, ()))


def relatives(word: str, pos: str = "ADJ") -> list[tuple[str, int]]:
    """Its synonyms with 1, and its antonyms with -1."""
    return [(other, 1) for other in synonyms(word, pos)] + [(other, -1) for other in antonyms(word, pos)]


def sentiment(word: str, pos: str = "ADJ") -> float:
    """SentiWordNet's positive score less its negative one, from -1 to 1. The nth sense counts 1/n."""
    return float(_table(_OPINIONS)["sentiment"].get(pos, {}).get(word, 0)) / 100


def leaning(adjective: str) -> float:
    """How much nearer it is to positive seeds than to negative ones by steps in WordNet (Kamps et al. 2004)."""
    return float(_table(_OPINIONS)["leaning"].get(adjective, 0)) / 100
