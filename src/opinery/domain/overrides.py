"""Applies the rows of a domain's `overrides.csv`, which beat the model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from opinery.domain.resources import Override
from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.records import PATH_SEPARATOR, Opinion, Polarity
from opinery.text.terms import negates, term

_OPPOSITE: dict[Polarity, Polarity] = {"positive": "negative", "negative": "positive", "neutral": "neutral"}


def _path(row: Override, taxonomy: Taxonomy | None) -> str | None:
    """The one feature whose path ends in the row's."""
    if not row.feature or taxonomy is None:
        return None
    steps = [step.strip().casefold() for step in row.feature.split(PATH_SEPARATOR.strip())]
    paths = [path for path in taxonomy.features if path.casefold().split(PATH_SEPARATOR)[-len(steps) :] == steps]
    if len(paths) != 1:
        problem = (
            f"could be {' or '.join(paths)}. Write the full path" if paths else "is not in the taxonomy. Correct it"
        )
        raise OpineryError(f"In overrides.csv, the feature '{row.feature}' of the term '{row.term}' {problem}.")
    return paths[0]


class Overrides:
    """A row matches when all words of its term are among the opinion's words, its aspect and what that belongs to."""

    def __init__(self, rows: Sequence[Override], taxonomy: Taxonomy | None) -> None:
        self._rows = [row._replace(feature=_path(row, taxonomy)) for row in rows]
        self._by_word = cache(self._read_as)

    def _read_as(self, language: str) -> dict[str, list[tuple[frozenset[str], Override]]]:
        found = defaultdict(list)
        for row in self._rows:
            lemmas = frozenset(term(row.term, language).split())
            found[min(lemmas, default="")].append((lemmas, row))
        return found

    def apply(self, opinion: Opinion, language: str) -> Opinion:
        if not self._rows:
            return opinion
        spans = filter(None, (opinion.opinion, opinion.aspect, *opinion.aspect_of))
        lemmas = {lemma for span in spans for lemma in term(span.text, language).split()}
        rows = self._by_word(language)
        matching = [entry for lemma in sorted(lemmas) for entry in rows.get(lemma, ()) if entry[0] <= lemmas]
        if not matching:
            return opinion
        # The longest term wins, and then the row for the feature where the opinion lies already.
        _, row = max(matching, key=lambda entry: (len(entry[0]), entry[1].feature == opinion.feature))
        polarity = row.polarity or opinion.polarity
        if row.polarity and opinion.negated and not negates(row.term, language):
            polarity = _OPPOSITE[polarity]
        return replace(opinion, feature=row.feature or opinion.feature, polarity=polarity)
