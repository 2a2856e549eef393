from opinery import Opinion, Span
from opinery.discover import find_taxonomy
from opinery.discover.lexicon import find_lexicon
from opinery.discover.scales import find_scales
from opinery.records import Analysis
from opinery.text.vectors import embed

SAID = {
    "en": [("battery", "weak", "battery"), ("screen", "sharp", "picture"), (None, "broke", "durability")],
    "hr": [
        ("baterija", "slaba", "battery"),
        ("baterijom", "nezadovoljan", "battery"),
        ("zaslon", "oštar", "picture"),
        ("ekranu", "mutno", "picture"),
        (None, "pukao", "durability"),
    ],
    "ja": [("バッテリー", "弱い", "battery"), ("電池", "切れた", "battery"), ("画面", "鮮明です", "picture")],
}


def review(language, aspect, words, about, **fields):
    text = f"{aspect or ''} {words}"
    spans = {
        "aspect": aspect and Span.of(text, 0, len(aspect)),
        "opinion": Span.of(text, len(aspect or "") + 1, len(text)),
    }
    return Analysis("", text, language, (Opinion(**spans, property=about, **{"polarity": "negative"} | fields),))


def reviews(**copies):
    return [review(language, *said) for language, count in copies.items() for said in SAID[language] * count]


def features(found):
    return {feature.name: set(feature.words) for feature in find_taxonomy(found, embed).root.features}


def test_inflections_and_synonyms_are_one_feature_with_a_name_in_the_language():
    assert features(reviews(hr=5)) == {"baterija": set(), "ekran": {"zaslon"}, "izdržljivost": set()}
    assert features(reviews(ja=5)) == {"バッテリー": {"電池"}, "画面": set()}


def test_a_mixed_file_has_each_feature_once_and_in_its_main_language():
    assert features(reviews(en=20, hr=5, ja=5)).keys() == {"battery", "screen", "durability"}
    assert features(reviews(en=5, hr=5, ja=20)).keys() == {"バッテリー", "画面", "耐久性"}


def test_a_person_is_asked_in_the_words_of_the_reviews():
    asked = {}
    find_taxonomy(reviews(hr=5), embed, lambda name, said: bool(asked.setdefault(name, set(said))))
    assert asked["baterija"] == {"slaba", "nezadovoljan"}


def test_scales_order_lemmas():
    for language, said, expected in (
        ("hr", ["užasna", "loša", "loši", "užasno"], ["loš", "užasan"]),
        ("ja", ["ひどかった", "悪いです", "悪かった"], ["悪い", "ひどい"]),
    ):
        assert [row.term for row in find_scales([review(language, None, word, "quality") for word in said])] == expected


def test_the_lexicon_counts_lemmas_and_no_function_words():
    good = [review("hr", "juha", words, "taste") for words in ("je bila ukusna", "jako ukusno") * 10]
    bad = [review("hr", "juhe", words, "taste") for words in ("su hladne", "hladna") * 10]
    rows = find_lexicon(good + bad, [5] * 20 + [1] * 20, 5)
    assert [(row.term, row.kind) for row in rows] == [
        ("hladan", "negative"),
        ("ukusan", "positive"),
        ("juha", "aspect"),
    ]
