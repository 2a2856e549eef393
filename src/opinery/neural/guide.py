"""What a taxonomy's own words say about an opinion, for a model that was learnt beside that taxonomy."""

from functools import cache

from opinery.domain.placing import Placer
from opinery.domain.resources import Domain
from opinery.domain.taxonomy import Taxonomy
from opinery.records import PATH_SEPARATOR, Opinion
from opinery.text.terms import term
from opinery.text.vectors import embed


class Guide:
    def __init__(self, taxonomy: Taxonomy | None, language: str) -> None:
        self.language = language
        self.placer = Placer(Domain(taxonomy), embed)
        features = taxonomy.features.values() if taxonomy else ()
        self._listed = {term(word, language) for feature in features for word in (feature.name, *feature.words)}
        self._root = taxonomy.root.name if taxonomy else None
        self.current = cache(self._current)

    def _current(self, paths: tuple[str, ...]) -> list[str | None]:
        """Where the features that a model learnt lie now. None for one that was renamed or deleted."""
        return [self.placer.kept(path) if PATH_SEPARATOR in path else self._root for path in paths]

    def place(self, opinion: Opinion) -> Opinion:
        return self.placer(opinion, self.language)

    def unlisted(self, opinion: Opinion) -> bool:
        """Whether it names an aspect that is none of the taxonomy's names and words."""
        return bool(self._listed and opinion.aspect and term(opinion.aspect.text, self.language) not in self._listed)
