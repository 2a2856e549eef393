import pytest

from opinery import Opinion, Span
from opinery.domain.placing import Placer
from opinery.domain.resources import Domain, Override, ScaleRow
from opinery.domain.taxonomy import Taxonomy
from opinery.text.vectors import embed

HOTELS = {
    "en": "{name: hotel, features: [room, bed, staff, breakfast, price, cleanliness, sea]}",
    "hr": "{name: hotel, features: [soba, krevet, osoblje, doručak, cijena, čistoća, more]}",
    "ja": "{name: ホテル, features: [部屋, ベッド, スタッフ, 朝食, 料金, 清潔さ, 海]}",
}
# The language, aspect, opinion words and property, and the feature's number in each of the taxonomies.
SAID = [
    ("en", "mattress", "lumpy", "comfort", 2),
    ("en", None, "overpriced", "price", 5),
    ("en", "sea", "warm", "temperature", 7),
    ("hr", "sobama", "tijesno", "size", 1),
    ("hr", "madrac", "pretvrd", "comfort", 2),
    ("hr", "djelatnici hotela", "ljubazni", "service", 3),
    ("hr", "dorucku", "hladno", "temperature", 4),
    ("hr", None, "preskupo", "price", 5),
    ("hr", "hotel", "odličan", "overall", 0),
    ("ja", "客室", "狭かった", "size", 1),
    ("ja", "従業員の態度", "悪い", "service", 3),
    ("ja", "朝ごはん", "美味しかったです", "taste", 4),
    ("ja", None, "汚かった", "cleanliness", 6),
]


def opinion(aspect, words, about="quality", **fields):
    aspect, words = (text and Span(text, 0, len(text)) for text in (aspect, words))
    return Opinion(aspect=aspect, opinion=words, property=about, **{"polarity": "positive"} | fields)


def placer(taxonomy, **tables):
    return Placer(Domain(Taxonomy.from_yaml(taxonomy), **tables), embed)


@pytest.mark.parametrize("taxonomy", HOTELS.values(), ids=HOTELS)
def test_a_taxonomy_in_any_language_places_opinions_in_every_language(taxonomy):
    place, paths = placer(taxonomy), list(Taxonomy.from_yaml(taxonomy).features)
    found = [paths.index(place(opinion(*said), language).feature) for language, *said, _ in SAID]
    assert found == [number for *_, number in SAID]


def test_words_with_one_gloss_keep_their_own_features():
    place = placer("{name: 店, features: [サービス, 接客]}")
    assert [place(opinion(noun, "良い"), "ja").feature for noun in ("接客", "サービス")] == [
        "店 > 接客",
        "店 > サービス",
    ]


def test_an_english_taxonomy_may_list_words_of_other_languages():
    place = placer("{name: inn, features: [price, {name: specials, words: [soparnik, ほうとう]}]}")
    assert place(opinion("soparnika", "fin"), "hr").feature == "inn > specials"
    assert place(opinion("ほうとう", "うまい"), "ja").feature == "inn > specials"


def test_overrides_and_scales_match_inflected_words():
    rows = Override("hladan", "doručak", "negative"), Override("nije skupo", None, "positive")
    place = placer(HOTELS["hr"], overrides=rows, scales=(ScaleRow("price", "negative", "papren", 0.7, 3),))
    cold = place(opinion("jaja", "nisu hladna", negated=True, polarity="negative"), "hr")
    assert (cold.feature, cold.polarity) == ("hotel > doručak", "positive")
    assert place(opinion(None, "nije skupo", negated=True, polarity="negative"), "hr").polarity == "positive"
    assert place(opinion(None, "papreno"), "hr").feature == "hotel > cijena"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("hotel > room > view", "hotel > room > view"),
        ("hotel > bed", "hotel > room > bed"),
        ("hotel > view", "hotel > price"),
        ("hotel > gone", "hotel > price"),
    ],
)
def test_the_engines_feature_is_kept_while_the_taxonomy_has_it(given, expected):
    taxonomy = "{name: hotel, features: [price, {name: room, features: [bed, view]}, {name: bar, features: [view]}]}"
    assert placer(taxonomy)(opinion("price", "fair", feature=given)).feature == expected
    overruled = placer(taxonomy, overrides=(Override("fair", "bar", None),))
    assert overruled(opinion("price", "fair", feature=given)).feature == "hotel > bar"
