"""Finds a domain in unlabelled reviews whose opinions have been extracted."""

from collections.abc import Sequence

from opinery.discover.assessing import assess
from opinery.discover.candidates import Candidates
from opinery.discover.grouping import group
from opinery.discover.interactive import Ask, choose
from opinery.discover.lexicon import find_lexicon
from opinery.discover.scales import find_scales
from opinery.discover.translation import Translation
from opinery.discover.tree import grow
from opinery.domain.resources import Domain
from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.records import Analysis
from opinery.text.vectors import Embedder

__all__ = ["find_domain", "find_taxonomy"]


def find_taxonomy(reviews: Sequence[Analysis], embed: Embedder, ask: Ask | None = None) -> Taxonomy:
    """The features of the product. With `ask`, a person chooses the feature words. No opinions give a bare root."""
    translation = Translation(reviews)
    candidates = Candidates(translation.reviews)
    accepted = choose(candidates, translation.asking(ask)) if ask else assess(candidates)
    found = grow(candidates, group(candidates, accepted, embed), embed, keep_all=ask is not None)
    return Taxonomy(translation.feature(found.root))


def find_domain(
    reviews: Sequence[Analysis],
    ratings: Sequence[float | None],
    rating_scale: float | None,
    embed: Embedder,
    ask: Ask | None = None,
) -> Domain:
    """The taxonomy, the strength scales and, where there are ratings, the lexicon."""
    if not any(review.opinions for review in reviews):
        raise OpineryError("No opinions were found, so there are no features. Check that --text names the reviews.")
    lexicon = find_lexicon(reviews, ratings, rating_scale) if rating_scale else ()
    return Domain(find_taxonomy(reviews, embed, ask), scales=find_scales(reviews), lexicon=lexicon)
