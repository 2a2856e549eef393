"""Compiles the general clues of the engines `opine` and `pairs`: python -m recipes.general_clues DATA [LANGUAGE...]

The counts come from the model-labelled corpus. The listed signs come from Hu & Liu's opinion lexicon for English, and
from the model-written lists in `clues/` for the other languages.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.parsed import parsed
from opinery.io.tables import write_rows
from opinery.learn.pairs.clues import Labelled, count_clues
from opinery.syntax.opine.clues import GENERAL, Clue
from opinery.text import vocabulary
from opinery.text.terms import lemma
from recipes import corpus


def listed(data: Path, language: str) -> Iterator[Clue]:
    if language == "en":
        for name, sign in ("positive", 1), ("negative", -1):
            words = (data / f"train/hu-liu/opinion_lexicon/{name}-words.txt").read_text(encoding="latin-1").splitlines()
            yield from (Clue(word, listed=sign) for word in words if word in vocabulary.rows())
        return
    for line in Path(__file__).with_name("clues").joinpath(f"{language}.txt").read_text("utf-8").splitlines()[1:]:
        sign, about, *words = line.split()
        # The Croatian lemmatiser has its own idea of some dictionary forms.
        terms = {*words, *(lemma(word, language) for word in words if language == "hr")}
        yield from (Clue(term, listed=int(f"{sign}1"), property=about) for term in sorted(terms))


def main(data: Path, language: str) -> None:
    if language == "en":
        reviews = [
            corpus.without_test_sentences(r, data) for part in ("train", "finish") for r in corpus.labelled(data, part)
        ]
    else:
        reviews = corpus.written("train", language)
    trees = parsed([review.text for review in reviews], language)
    counted = count_clues([Labelled(tree, r.opinions) for tree, r in zip(trees, reviews, strict=True)], language)
    signs = list(listed(data, language))
    terms = {row.term for row in signs} | {row.term for row in counted if any(row[3:6])}
    rows = sorted([*signs, *(row for row in counted if row.term in terms or row.kind.endswith("adjective"))])
    GENERAL.mkdir(exist_ok=True)
    write_rows(GENERAL / f"{language}.csv", Clue._fields, ([cell or "" for cell in row] for row in rows))


if __name__ == "__main__":
    for name in sys.argv[2:] or ("en", "hr", "ja"):
        main(Path(sys.argv[1]), name)
