"""Arranges groups into a tree, by aspect-of links, by what kind of thing each is, and by what is said of it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from opinery.discover.candidates import Candidates, term_of
from opinery.discover.grouping import Group
from opinery.domain import wordnet
from opinery.domain.properties import MEASURES, THEMES
from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.text.terms import term
from opinery.text.vectors import Embedder

_MOST_FEATURES = 30
_MOST_CHILDREN = 7
MOST_WORDS = 15
_DEPTH = 2  # Below the root's own features.
_LEAST_SHARE = 0.006
_LEAST_IMPLIED_SHARE = 0.012
_OWNED = 0.25
_DOMINANT = 0.45
_RELATED = 0.55
_KINDS = {"dessert": ("dessert", "food"), "drink": ("drink",), "food": ("food",), "worker": ("staff", "service")}
# These tell an analyst little unless many opinions imply them.
_VAGUE = frozenset({"accuracy", "content", "performance", "size"})
_WIDER = {"fit": "comfort", "reliability": "durability", "noise": "sound", "weight": "design"} | dict.fromkeys(
    ("taste", "texture", "quantity", "temperature", "smell"), "food"
)
# A cable that breaks is no part of durability, but what is judged on its sound is part of the sound.
_HAS_PARTS = frozenset({"sound", "picture", "battery", "connectivity", "delivery", "taste", "atmosphere", "location"})


def _kinds(group: Group) -> list[str]:
    """What kind of thing the group is, in each sense of its commonest noun."""
    return [sense.kind for lead in group.terms[:1] for sense in wordnet.noun(lead.split()[-1])]


class _Parents:
    """Proposes parents for a group, best first."""

    def __init__(self, candidates: Candidates, features: Sequence[Group], embed: Embedder) -> None:
        self._candidates, self._features, self._embed = candidates, features, embed
        self._named = {term(THEMES[group.about].names[0]): group for group in features if group.about}
        self._named |= {word: group for group in features for word in group.terms}
        self._themes = {group.about: group for group in features if group.about}
        if "food" in self._named:
            self._themes["taste"] = self._named["food"]
        self._vectors = embed([group.name for group in features])

    def of(self, group: Group) -> Iterator[Group | None]:
        if group.about:
            wider = self._named.get(_WIDER.get(group.about, ""))
            yield wider if wider and 2 * len(wider.reviews) > len(group.reviews) else None
            return
        lead = group.terms[0]
        for name, theme in THEMES.items():
            if not {lead, lead.split()[-1]}.isdisjoint(map(term, theme.relatives)) and name != "taste":
                yield self._themes.get(name)
        properties = group.properties
        del properties["quality"]
        about, count = next(iter(properties.most_common(1)), (None, 0))
        for kind in _kinds(group)[: 3 if about in ("taste", "service") else 1]:
            yield from map(self._named.get, _KINDS.get(kind, ()))
        yield from self._owners(group)
        if about in _HAS_PARTS and count >= _DOMINANT * properties.total():
            yield self._themes.get(about)
        similarity = self._vectors @ self._embed([lead])[0]
        for number in (-similarity).argsort(kind="stable"):
            other = self._features[number]
            if similarity[number] >= _RELATED and len(other.reviews) > 2 * len(group.reviews):
                yield other

    def _owners(self, group: Group) -> Iterator[Group | None]:
        """From links ("the colours of the picture") and from compounds ("boarding pass")."""
        opinions = [opinion for member in group.members for opinion in member.opinions]
        nouns = (self._candidates.core(opinion.aspect_of[0].text) for opinion in opinions if opinion.aspect_of)
        owners = Counter(self._named.get(term_of(noun)) for noun in nouns)
        yield from (owner for owner, count in owners.most_common() if count >= max(2, _OWNED * len(opinions)))
        yield self._named.get(group.terms[0].split()[0])


def _is_feature(group: Group, size: int) -> bool:
    named = len(group.reviews - group.implied)
    least = 1 if size < 30 else 2
    share = _LEAST_IMPLIED_SHARE * (2.5 if group.about in _VAGUE else 1)
    enough_named = max(least, _LEAST_SHARE * size, min(size / 40, 8))
    enough_in_all = max(least + 1, share * size, min(size / 25, 12))
    return named >= enough_named or len(group.reviews) >= enough_in_all


def _height(group: Group) -> int:
    return max((_height(child) + 1 for child in group.children), default=0)


def _feature(group: Group) -> Feature:
    least = len(group.reviews) / 300  # Rarer words would only clutter the file: placing finds them by meaning.
    spellings = {term(group.name): group.name}
    for member in sorted(group.members, key=lambda member: -len(member.reviews)):
        for spelling in (member.spelling, member.term) if len(member.reviews) >= least else ():
            spellings.setdefault(term(spelling), spelling)
    listed = list(spellings.values())[1:]
    children = sorted(group.children, key=lambda child: -len(child.reviews))
    return Feature(group.name, tuple(listed[:MOST_WORDS]), features=tuple(map(_feature, children)))


def grow(candidates: Candidates, groups: Sequence[Group], embed: Embedder, keep_all: bool) -> Taxonomy:
    """The commonest groups become features. A rarer one lends its words to its parent, if it has one."""
    eligible = [group for group in groups if _is_feature(group, candidates.size) or (keep_all and group.members)]
    parents = _Parents(candidates, eligible, embed)
    above: dict[Group, Group | None] = {}

    def ancestors(group: Group | None) -> list[Group]:
        return [group, *ancestors(above.get(group))] if group else []

    kept: list[Group] = []
    for group in filter(lambda group: group.reviews, groups):
        proposals = (parent for parent in parents.of(group) if parent and group not in ancestors(parent))
        parent = next((found for found in proposals if len(ancestors(found)) + _height(group) <= _DEPTH), None)
        room = keep_all or (len(kept) < _MOST_FEATURES and not (parent and len(parent.children) >= _MOST_CHILDREN))
        is_staff = parent and "staff" in parent.terms and _kinds(group)[:1] == ["worker"]
        if group in eligible and (group.children or (room and (keep_all or not is_staff))):
            kept.append(group)
            above[group] = parent
            if parent:
                parent.children.append(group)
        elif parent and not group.about:
            parent.members += [one for one in group.members if len(one.reviews) > 1 and one.term not in MEASURES]
    name = candidates.product_name
    root_words = tuple(product.spelling for product in candidates.products if product.spelling != name)
    top = sorted((group for group in kept if not above[group]), key=lambda group: -len(group.reviews))
    return Taxonomy(Feature(name, root_words, features=tuple(map(_feature, top))))
