"""What the words of another language mean in English: a large generated dictionary, and a glossary that beats it."""

import gzip
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).with_name("tables")


class Entry(NamedTuple):
    """`kind` is nouns, adjectives, verbs or other. `english` is empty for a particle, and where none was found."""

    lemma: str
    english: str
    kind: str
    irregular: tuple[str, ...] = ()


def dictionary_file(language: str) -> Path:
    return TABLES / f"dictionary-{language}.tsv.gz"


@cache
def glossary(language: str) -> list[Entry]:
    """The commonest words and phrases of reviews."""
    entries, kind = [], ""
    for line in (TABLES / f"glossary-{language}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            english, listed = line.split(": ")
            for lemma, *irregular in (word.split("/") for word in listed.split(", ")):
                entries.append(Entry(lemma, english.strip("-"), kind, tuple(irregular)))
    return entries


@cache
def dictionary(language: str) -> dict[str, Entry]:
    """The lemmas of the general language, commonest first."""
    lines = gzip.decompress(dictionary_file(language).read_bytes()).decode().splitlines()
    return {lemma: Entry(lemma, english, kind) for lemma, english, kind in (line.split("\t") for line in lines)}
