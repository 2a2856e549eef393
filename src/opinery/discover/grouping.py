"""Merges the candidates that mean the same, and adds the features that opinions imply without naming them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from opinery.discover.candidates import THEME_OF, Candidate, Candidates
from opinery.domain import wordnet
from opinery.domain.properties import THEMES
from opinery.text.terms import sounds_alike, term
from opinery.text.vectors import Embedder

_MOST_CANDIDATES = 400
_SYNONYM = 0.63
_KINSHIP = 0.25
_SAME_PROPERTIES = 0.5
_SLIP_SHARE = 0.25


@dataclass(eq=False)
class Group:
    """A feature in the making. `about` is the general property that it stands for, if any."""

    about: str | None = None
    members: list[Candidate] = field(default_factory=list)
    implied: set[int] = field(default_factory=set)
    children: list[Group] = field(default_factory=list)

    @property
    def reviews(self) -> set[int]:
        return self.implied.union(*(member.reviews for member in self.members))

    @property
    def terms(self) -> list[str]:
        return [member.term for member in self.members]

    @property
    def name(self) -> str:
        """What most people call it, or the property's usual name where few name it at all."""
        if self.about and (not self.members or 3 * len(self.members[0].reviews) < len(self.reviews)):
            return THEMES[self.about].names[0]
        return self.members[0].spelling

    @property
    def properties(self) -> Counter[str | None]:
        return _properties(self.members)


def _properties(members: Sequence[Candidate]) -> Counter[str | None]:
    return Counter(opinion.property for member in members for opinion in member.opinions)


def _cosine(first: Counter[str | None], second: Counter[str | None]) -> float:
    """Of the square roots, so that the commonest property does not decide alone."""
    return sum((first[about] * second[about]) ** 0.5 for about in first) / (first.total() * second.total()) ** 0.5  # type: ignore[no-any-return]


def _are_kin(first: str, second: str) -> bool:
    """Synonyms in WordNet, or of one stem: "bag" and "baggage", "bud" and "earbud"."""
    synsets = [{sense.synset for sense in wordnet.noun(noun)} for noun in (first, second)]
    return bool(synsets[0] & synsets[1]) or first in second or second in first


def _is_slip(candidate: Candidate, leader: Candidate) -> bool:
    """Such as "base" for "bass"."""
    rarer = len(candidate.reviews) <= _SLIP_SHARE * len(leader.reviews)
    return rarer and sounds_alike(candidate.term, leader.term)


def _containing(candidate: Candidate, groups: dict[str, Group]) -> Group | None:
    """The group of a compound's head ("cabin crew"), or of its first word if that is a theme ("battery backup")."""
    first, *rest = candidate.term.split()
    if not rest:
        return None
    if first in THEME_OF and first in groups:
        return groups[first]
    return groups.get(" ".join(rest)) or groups.get(rest[-1])


def group(candidates: Candidates, accepted: Sequence[Candidate], embed: Embedder) -> list[Group]:
    """Commoner candidates lead, and each rarer one joins the leader that it means the same as, if there is one."""
    accepted = accepted[:_MOST_CANDIDATES]
    themes = {about: Group(about) for about in THEMES}
    by_term = {name: themes[about] for name, about in THEME_OF.items()}
    relatives = {term(word) for theme in THEMES.values() for word in theme.relatives}
    vectors = embed([candidate.term for candidate in accepted])
    similarity = vectors @ vectors.T
    profiles = [_properties([candidate]) for candidate in accepted]
    leaders: list[int] = []

    def synonym(number: int) -> Group | None:
        candidate = accepted[number]
        scores = []
        near = [
            one
            for one in leaders
            if similarity[number, one] + _KINSHIP >= _SYNONYM or _is_slip(candidate, accepted[one])
        ]
        for leader in near:
            alike = _cosine(profiles[number], profiles[leader]) >= _SAME_PROPERTIES
            shared = _are_kin(candidate.term, accepted[leader].term)
            narrower = candidate.term in relatives and by_term[accepted[leader].term].about
            score = 1 if _is_slip(candidate, accepted[leader]) else similarity[number, leader] + _KINSHIP * shared
            scores.append(score if alike and not narrower else 0)
        return by_term[accepted[near[np.argmax(scores)]].term] if max(scores, default=0) >= _SYNONYM else None

    for number, candidate in enumerate(accepted):
        joined = candidate.term.replace(" ", "")  # "Ear bud" is "earbud".
        home = by_term.get(candidate.term) or by_term.get(joined) or _containing(candidate, by_term)
        home = home or synonym(number) or Group()
        if not home.members:
            leaders.append(number)
        home.members.append(candidate)
        by_term[candidate.term] = by_term[joined] = home
    unaccepted = (candidate for key, candidate in candidates.features.items() if key not in by_term)
    rest = [(min(candidate.reviews), candidate.opinions[0]) for candidate in unaccepted]
    for review, opinion in (*candidates.unnamed, *rest):
        if opinion.property in themes:
            themes[opinion.property].implied.add(review)
    return sorted(dict.fromkeys(by_term.values()), key=lambda found: -len(found.reviews))
