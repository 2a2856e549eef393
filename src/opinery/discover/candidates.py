"""Gathers what the aspects of a set of reviews name: the product itself, and candidates for its features."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from opinery.discover.usage import Usage
from opinery.domain import wordnet
from opinery.domain.properties import MEASURES, PRODUCT_NOUNS, THEMES
from opinery.records import Analysis, Opinion
from opinery.text.terms import FUNCTION_WORDS, lemma, term, words

THEME_OF = {term(name): about for about, theme in THEMES.items() for name in theme.names}
_VAGUE_NAMES = PRODUCT_NOUNS | {"place", "company", "brand", "device", "machine", "model"}
_LONGEST = 3
_LEAST_SHARE = 0.001  # Of the reviews, for a phrase to be a candidate apart from its words.
_PRODUCT_SHARE = 0.4
_RIVAL_SHARE = 0.2
_ROOT_WORDS = 10
_THE_PER_THIS = 6


@dataclass
class Candidate:
    """A term, and the opinions whose aspect it is."""

    term: str
    reviews: set[int] = field(default_factory=set)
    opinions: list[Opinion] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)

    @property
    def spelling(self) -> str:
        """As most people write it."""
        return max(sorted(self.spellings), key=self.spellings.__getitem__, default=self.term)

    def share(self, holds: Callable[[Opinion], bool]) -> float:
        return sum(map(holds, self.opinions)) / len(self.opinions)

    def add(self, review: int, opinion: Opinion, spelling: Sequence[str]) -> None:
        self.reviews.add(review)
        self.opinions.append(opinion)
        self.spellings[" ".join(spelling)] += 1


@lru_cache(50_000)
def _noun_words(text: str) -> list[str]:
    found = [word for word in words(text) if not word[-1].isdigit()]
    while found and found[0] in FUNCTION_WORDS:
        del found[0]
    return found


class Candidates:
    """`features` holds the candidates by term, commonest first. `unnamed` holds the opinions that name none."""

    def __init__(self, reviews: Sequence[Analysis]) -> None:
        self.size = len(reviews)
        self.unnamed: list[tuple[int, Opinion]] = []
        opinions = [(n, o) for n, review in enumerate(reviews) for o in review.opinions if o.subject == "this"]
        self.usage = Usage([review.text for review in reviews])
        self.products = _products(reviews, self.is_part)
        self._product_terms = {product.term for product in self.products} | PRODUCT_NOUNS
        core = cache(self.core)
        nouns = [core(opinion.aspect.text) if opinion.aspect else [] for _, opinion in opinions]
        self._counts = Counter(
            key for _, key in {(n, term_of(noun)) for (n, _), noun in zip(opinions, nouns, strict=True)}
        )
        features: dict[str, Candidate] = {}
        for (review, opinion), noun in zip(opinions, nouns, strict=True):
            part = self._common_part(noun)
            if part and opinion.aspect and (opinion.aspect != opinion.subject_span or self.is_part(term_of(part))):
                written = _noun_words(opinion.aspect.text)
                spelling = written if written[:-1] == part and lemma(written[-1]) in MEASURES else part
                features.setdefault(term_of(part), Candidate(term_of(part))).add(review, opinion, spelling)
            else:
                self.unnamed.append((review, opinion))
        self.features = dict(sorted(features.items(), key=lambda item: (-len(item[1].reviews), item[0])))
        self.usage.add_phrases(self.features)

    def is_part(self, noun: str) -> bool:
        """People say "this vacuum" of the product, but hardly ever "this app" of the vacuum's app."""
        uses = self.usage.counts.get(noun, Counter())
        return uses["definite"] > _THE_PER_THIS * uses["pointed at"] + 2

    @property
    def product_name(self) -> str:
        """The commonest noun for the product that says what it is."""
        enough = len(self.products[0].reviews) / 20 if self.products else 0
        nouns = [product for product in self.products if len(product.reviews) >= enough]
        telling = [product for product in nouns if product.term not in _VAGUE_NAMES]
        known = [product for product in telling if wordnet.noun(product.term) or product.term == "app"]
        return next((product.spelling for product in (*known, *telling)), "product")

    def core(self, aspect: str) -> list[str]:
        """The words that name a feature: "battery" of "the phone battery level", and none of "android phone"."""
        found = _noun_words(aspect)
        if term_of(found) in THEME_OF:
            return found
        if found and not (self._product_terms - MEASURES).isdisjoint(map(lemma, (found[-1], "".join(found[-2:])))):
            return []
        found = [word for word in found if lemma(word) not in self._product_terms]
        while len(found) > 1 and lemma(found[-1]) in MEASURES:
            del found[-1]
        return found

    def _common_part(self, noun: list[str]) -> list[str]:
        """A rare phrase counts as its commonest end, or else beginning: "mutton biryani" as "biryani"."""
        least = max(3, _LEAST_SHARE * self.size)
        ends = [noun[-size:] for size in range(min(len(noun), _LONGEST), 0, -1)]
        parts = [*ends, noun[:2], noun[:1]]
        return next(
            (part for part in parts if self._counts[term_of(part)] >= least or term_of(part) in THEME_OF), noun[-2:]
        )


def term_of(noun: Sequence[str]) -> str:
    return " ".join(map(lemma, noun))


def _products(reviews: Sequence[Analysis], is_part: Callable[[str], bool]) -> list[Candidate]:
    """The nouns that mostly name this product as a whole, commonest first."""
    nouns: dict[str, Candidate] = {}
    for number, review in enumerate(reviews):
        for opinion in review.opinions:
            if opinion.aspect and (noun := _noun_words(opinion.aspect.text)):
                nouns.setdefault(term_of(noun), Candidate(term_of(noun))).add(number, opinion, noun)

    def is_product(noun: Candidate) -> bool:
        whole = noun.share(lambda opinion: opinion.aspect == opinion.subject_span)
        overall = noun.share(lambda opinion: opinion.property == "overall")
        rival = noun.share(lambda opinion: opinion.subject == "other") > _RIVAL_SHARE and not wordnet.noun(noun.term)
        common = len(noun.reviews) >= min(len(reviews) / 20, 2)
        part = noun.term in THEME_OF or (is_part(noun.term) and overall < _PRODUCT_SHARE / 2)
        return whole >= _PRODUCT_SHARE and common and not (rival or part)

    found = {key: noun for key, noun in nouns.items() if is_product(noun)}
    plain = [noun for key, noun in found.items() if " " not in key or found.keys().isdisjoint(key.split())]
    plain.sort(key=lambda noun: (-len(noun.reviews), noun.term))
    return [noun for noun in plain if len(noun.reviews) >= len(plain[0].reviews) / 100][:_ROOT_WORDS]
