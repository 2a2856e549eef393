"""Finds words that a taxonomy could list, and groups the opinions that it has no place for."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import dropwhile

from opinery.domain.properties import MEASURES, PRODUCT_NOUNS
from opinery.summary import Tally
from opinery.text.terms import FUNCTION_WORDS, term
from opinery.text.vectors import Embedder

_MOST_PHRASES, _MOST_SHOWN, _LONGEST = 20_000, 1000, 4
_AGREEMENT = 0.6  # The share of a word's opinions that must lie on one feature for it to be suggested there.
_NEAR = 0.35  # A cosine.
_VAGUE = MEASURES | PRODUCT_NOUNS | FUNCTION_WORDS


@dataclass(frozen=True)
class Suggestion:
    """A word, how many opinions hold it, and what they say. `feature` is where they lie, or else might."""

    word: str
    opinions: int
    says: tuple[str, ...]
    feature: str | None


@dataclass(frozen=True)
class Suggestions:
    """Both are commonest first. `words` are not listed, but their opinions land on a feature by their meaning."""

    words: list[Suggestion]
    unplaced: list[Suggestion]

    def without(self, refused: frozenset[str]) -> Suggestions:
        return Suggestions(*([one for one in part if one.word not in refused] for part in (self.words, self.unplaced)))


@dataclass
class _Group:
    spellings: Counter[str] = field(default_factory=Counter)
    features: Counter[str | None] = field(default_factory=Counter)
    says: defaultdict[str | None, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def suggestion(self, lying_on: str | None, feature: str | None) -> Suggestion:
        says = tuple(words for words, _ in self.says[lying_on].most_common(3) if words)
        return Suggestion(self.spellings.most_common(1)[0][0], self.features[lying_on], says, feature)


def _groups(tally: Tally) -> dict[tuple[bool, str], _Group]:
    """By whether a phrase is an aspect, and by its term. An opinion that names nothing goes by its own words."""
    rows = tally.rows(
        f"""WITH phrases AS (
            SELECT feature, language, coalesce(NOT list_contains($vague, lower(aspect)), false) AS named,
                lower(if(named, aspect, opinion)) AS phrase, if(named, lower(opinion), '') AS says, count(*) AS uses
            FROM said JOIN (SELECT row, language FROM reviews) USING (row) SEMI JOIN {tally.members()} USING (row)
            WHERE phrase NOT NULL GROUP BY ALL)
        SELECT feature, language, named, phrase, sum(uses)::INT AS total,
            list({{says: says, uses: uses}} ORDER BY uses DESC, says)[:3] AS sayings
        FROM phrases GROUP BY ALL ORDER BY total DESC, feature NULLS FIRST, phrase LIMIT {_MOST_PHRASES}""",
        vague=sorted(_VAGUE),
    )
    groups: dict[tuple[bool, str], _Group] = defaultdict(_Group)
    for row in rows:
        words = row["phrase"].split()
        spelling = " ".join(dropwhile(FUNCTION_WORDS.__contains__, words) if row["named"] else words)
        key = term(spelling, row["language"])
        if len(key.split()) <= _LONGEST and not _VAGUE.issuperset(key.split()):
            group = groups[row["named"], key]
            group.spellings[spelling] += row["total"]
            group.features[row["feature"]] += row["total"]
            group.says[row["feature"]].update({one["says"]: one["uses"] for one in row["sayings"]})
    return groups


def suggest(tally: Tally, embed: Embedder) -> Suggestions:
    """What a person could add to the run's taxonomy."""
    taxonomy = tally.run.taxonomy
    root = taxonomy.root.name
    entries = [(word, path) for path, one in taxonomy.features.items() for word in (one.name, *one.words)]
    languages = tally.table("SELECT DISTINCT language FROM reviews WHERE skipped IS NULL")["language"].to_pylist()
    listed = {term(word, language) for word, _ in entries for language in languages}
    words, unplaced = [], []
    for (named, key), group in _groups(tally).items():
        [(feature, most)] = group.features.most_common(1)
        lemmas = key.split()
        known = any(" ".join(lemmas[i:j]) in listed for j in range(1, len(lemmas) + 1) for i in range(j))
        if named and feature not in (None, root) and not known and most >= max(2, _AGREEMENT * group.features.total()):
            words.append(group.suggestion(feature, feature))
        # Listing opinion words takes every opinion that holds them, so they are offered only if most are unplaced.
        elif group.features[None] and key not in listed and (named or feature is None):
            unplaced.append(group)
    unplaced = sorted(unplaced, key=lambda group: -group.features[None])[:_MOST_SHOWN]
    parts = [(word, path) for word, path in entries if path != root]
    closeness = embed([group.suggestion(None, None).word for group in unplaced]) @ embed([w for w, _ in parts]).T
    guesses = [parts[row.argmax()][1] if row.max(initial=0) >= _NEAR else None for row in closeness]
    homeless = [group.suggestion(None, guess) for group, guess in zip(unplaced, guesses, strict=True)]
    return Suggestions(sorted(words, key=lambda one: -one.opinions)[:_MOST_SHOWN], homeless)
