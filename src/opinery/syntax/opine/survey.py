"""What OPINE finds in a corpus before it reads any one review: features, orientations and scales."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from opinery.discover.assessing import assess
from opinery.discover.candidates import Candidate, Candidates
from opinery.discover.scales import find_scales
from opinery.discover.translation import Translation
from opinery.domain.resources import Domain
from opinery.domain.taxonomy import Feature
from opinery.records import Analysis, Review
from opinery.syntax.filters import Keep, drop_unreal, fix_overlaps
from opinery.syntax.opine.clues import Clues, from_lexicon
from opinery.syntax.opine.features import WeighFeatures, doubt_asides, product_nouns
from opinery.syntax.opine.frames import Frame, grade
from opinery.syntax.opine.nouns import ResolvePronouns
from opinery.syntax.opine.orientation import Orient, Reading
from opinery.syntax.opine.phrases import link_by_rule, one_per_verb, with_verb
from opinery.syntax.parsing import Parsed
from opinery.syntax.pipeline import Stage, run
from opinery.syntax.special import LinkSpecial
from opinery.text.terms import term

THRESHOLD = 0.4
_FIRST_THRESHOLD = 0.2  # Lower, as every aspect is unknown until the assessor has run.
_MOST_CHARACTERS = {"ja": 100_000}
_USUAL_CHARACTERS = 1_000_000  # About 13,000 sentences. More adds little but time.


def sample(reviews: Sequence[Review], language: str) -> Sequence[Review]:
    """Evenly spread, and no more than is worth the wait before the first result."""
    most = _MOST_CHARACTERS.get(language, _USUAL_CHARACTERS)
    return reviews[:: math.ceil(sum(len(review.text) for review in reviews) / most) or 1]


def finding(clues: Clues) -> list[Stage]:
    """The stages that find opinion phrases and what they are said of, still without polarity."""
    return [clues, LinkSpecial(clues.language), drop_unreal, link_by_rule]


@dataclass(frozen=True)
class Survey:
    """`features` are the terms that passed the assessor."""

    domain: Domain
    orient: Orient
    frame: Frame
    features: Sequence[str] = ()

    def judging(self, threshold: float = THRESHOLD) -> list[Stage]:
        language = self.orient.clues.language
        weigh = WeighFeatures(language, self.features, self.domain.taxonomy)
        return [
            ResolvePronouns(
                lambda review, noun: weigh.is_part(review, noun) and not self.frame.is_product(review, noun)
            ),
            self.orient,
            Keep(threshold),
            with_verb,
            weigh.widen,
            self.frame,
            weigh,
            doubt_asides,
            Keep(threshold),
            one_per_verb,
            fix_overlaps,
            grade(self.orient.clues, self.domain.scales),
        ]

    def stages(self, threshold: float = THRESHOLD) -> list[Stage]:
        return [*finding(self.orient.clues), *self.judging(threshold)]


def _stars(ratings: Sequence[float | None]) -> list[float | None]:
    given = [rating for rating in ratings if rating is not None]
    low, high = min(given, default=0), max(given, default=0)
    return [None if rating is None or low == high else 2 * (rating - low) / (high - low) - 1 for rating in ratings]


def assessed(reviews: Sequence[Analysis], language: str) -> tuple[list[str], list[str]]:
    """The terms that the assessor takes for features, and those for the product as a whole."""
    translation = Translation(reviews)
    candidates = Candidates(translation.reviews)

    def terms(found: Sequence[Candidate]) -> list[str]:
        named = (translation.feature(Feature(candidate.term)) for candidate in found)
        return [term(word, language) for feature in named for word in (feature.name, *feature.words)]

    return terms(assess(candidates)), terms(candidates.products)


def survey(reviews: Sequence[Parsed], ratings: Sequence[float | None], domain: Domain, language: str) -> Survey:
    """The domain's own taxonomy, lexicon and scales count where it has them."""
    clues = Clues([*from_lexicon(domain.lexicon), *Clues.general(language).rows], language)
    stages = finding(clues)
    corpus = [
        Reading(review, run(stages, review), stars) for review, stars in zip(reviews, _stars(ratings), strict=True)
    ]
    products = product_nouns(domain.taxonomy, language)
    first = Survey(domain, Orient.learn(clues, corpus), Frame(clues, products))
    stages = first.judging(_FIRST_THRESHOLD)
    analyses = []
    for review, drafts, _ in corpus:
        found = list(drafts)
        for stage in stages:
            found = stage(review, found)
        analyses.append(Analysis("", review.text, language, tuple(draft.finished(review.text) for draft in found)))
    features, nouns = assessed(analyses, language)
    scales = domain.scales or find_scales(analyses)
    products |= set(nouns)
    return Survey(
        replace(domain, scales=scales),
        first.orient,
        Frame(clues, products, {row.term: row.property for row in scales}),
        [*features, *sorted(products)],
    )
