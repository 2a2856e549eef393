import pytest

import opinery
from opinery import Analysis, Opinion, Span
from opinery.discover import find_taxonomy
from opinery.discover.lexicon import find_lexicon
from opinery.discover.scales import find_scales
from opinery.discover.strength import constraints, rank
from opinery.io.domain import read_domain
from opinery.text.vectors import embed


def review(aspect, words, about="quality", of=None, polarity="positive", product=False, strength=0.5):
    text = f"The {aspect or 'thing'} of {of or 'it'} is {words}."

    def span(part):
        return part and Span.of(text, text.index(part), text.index(part) + len(part))

    opinion = Opinion(
        aspect=span(aspect),
        opinion=span(words),
        polarity=polarity,
        strength=strength,
        property=about,
        aspect_of=(span(of),) if of else (),
        subject_span=span(aspect) if product else None,
    )
    return Analysis("", text, "en", (opinion,))


def test_synonyms_merge_junk_goes_and_implied_features_appear():
    reviews = [
        *[review("radio", "great", "overall", product=True)] * 20,
        *[review("sound quality", "rich", "sound")] * 20,
        *[review("bass", "deep", "sound")] * 16,
        *[review("base", "deep", "sound")] * 3,
        *[review("microphone", "poor")] * 12,
        *[review("mic", "poor")] * 6,
        *[review("remote", "good")] * 12,
        *[review("buttons", "stiff", of="remote")] * 5,
        *[review(junk, "good") for junk in ("stars", "thing", "friend")] * 10,
        *[review(None, "died", "durability")] * 10,
    ]
    features = find_taxonomy(reviews, embed).features
    assert set(features) == {
        "radio",
        "radio > sound quality",
        "radio > sound quality > bass",
        "radio > microphone",
        "radio > remote",
        "radio > remote > buttons",
        "radio > durability",
    }
    assert features["radio > microphone"].words == ("mic",)
    assert features["radio > sound quality > bass"].words == ("base",)


def test_ten_reviews_give_a_small_taxonomy(sample_rows):
    taxonomy = find_taxonomy(opinery.extract([row["review"] for row in sample_rows[:10]]), embed)
    assert 3 <= len(taxonomy.features) <= 16


def test_discover_writes_a_domain_whose_taxonomy_is_that_of_mine(sample, tmp_path):
    domain = opinery.Miner().discover(sample, tmp_path)
    assert read_domain(tmp_path) == domain
    assert domain.taxonomy == opinery.mine(sample).taxonomy
    names = {feature.name for feature in domain.taxonomy.features.values()}
    assert {"suction", "price", "durability", "noise", "app"} <= names
    assert {"positive", "negative", "aspect"} == {row.kind for row in domain.lexicon}


def test_clusters_are_named_by_the_reviews_or_by_wordnet():
    said = [("tiny", "size"), ("bulky", None), ("deep", None), ("good", "quality")]
    rows = find_scales([review(None, word, about) for word, about in said] + [review(None, "tiny", "size")])
    assert {row.term: row.property for row in rows} == {
        "tiny": "size",
        "bulky": "size",
        "deep": "depth",
        "good": "quality",
    }


def test_a_phrase_corrects_an_initial_order():
    initial = {"boomy": 0.6, "thumpy": 0.5}
    assert rank(initial, []) == initial
    corrected = rank(initial, ["It gets boomy, even thumpy."] * 50)
    assert corrected["boomy"] < corrected["thumpy"]


def test_a_pattern_is_learnt_from_pairs_that_are_known():
    initial = {"big": 0.4, "huge": 0.8, "small": 0.4, "tiny": 0.8, "bad": 0.4, "awful": 0.8, "cold": 0.5, "icy": 0.5}
    texts = ["big, indeed huge", "small, indeed tiny", "bad, indeed awful", "cold, indeed icy"]
    assert ("cold", "icy") in constraints(initial, texts)
    assert not constraints(initial, texts[2:])


@pytest.mark.parametrize("top", [5, 10])
def test_the_lexicon_follows_the_stars(top):
    reviews = [review("soup", "tasty")] * 12 + [review("soup", "cold")] * 12 + [review("chair", "red")] * 24
    ratings = [top] * 12 + [1] * 12 + [1, top] * 12
    assert [(row.term, row.kind) for row in find_lexicon(reviews, ratings, top)] == [
        ("cold", "negative"),
        ("tasty", "positive"),
        ("soup", "aspect"),
    ]
