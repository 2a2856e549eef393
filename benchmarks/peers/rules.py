"""spaCy rules with Hu and Liu's opinion lexicon, in two processes: python rules.py SENTENCES PIPELINE LEXICON

An opinion word's aspect is the noun that it modifies, or else the subject or object of its clause.
"""

import sys
from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path

import spacy
from spacy.tokens import Doc

_NEGATORS = {"not", "n't", "no", "never"}
_SHARE = 1000


def triplets(doc: Doc) -> Iterator[tuple[str, str, str]]:
    for word in doc:
        if polarity := lexicon.get(word.lower_):
            first = word.head if word.dep_ == "conj" else word
            arguments = [child for child in first.children if child.dep_.startswith(("nsubj", "obj"))]
            if any(child.lower_ in _NEGATORS for child in word.children):
                polarity = "negative" if polarity == "positive" else "positive"
            for aspect in [first.head] if first.dep_ == "amod" else arguments:
                yield aspect.text, word.text, polarity


def extract(sentences: list[str]) -> list[list[tuple[str, str, str]]]:
    return [list(triplets(doc)) for doc in nlp.pipe(sentences, batch_size=128)]


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    nlp = spacy.load(sys.argv[2])
    lexicon = {
        word: polarity
        for polarity in ("positive", "negative")
        for word in Path(sys.argv[3], f"{polarity}-words.txt").read_text(encoding="latin-1").splitlines()
    }
    with get_context("fork").Pool(2) as pool:
        for found in pool.imap(extract, [lines[start : start + _SHARE] for start in range(0, len(lines), _SHARE)]):
            print(*found, sep="\n")
