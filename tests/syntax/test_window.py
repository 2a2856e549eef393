import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery import Miner, OpineryError, Review
from opinery.domain import wordnet
from opinery.domain.resources import Domain
from opinery.domain.taxonomy import Taxonomy
from opinery.io.setting import Setting
from opinery.records import leaf
from opinery.syntax import window

YAML = "{name: hotel, features: [{name: room, words: [soba, 部屋]}, staff, pool, comfort, parking]}"
TAXONOMY = Taxonomy.from_yaml(YAML)


def engine(corpus=(), **more):
    return window.engine(Setting(domain=Domain(TAXONOMY), corpus=lambda: [Review("", t) for t in corpus], **more))


def found(text, *corpus, **more):
    return [(leaf(o.feature), o.opinion.text, o.polarity) for o in engine(corpus, **more).extract([text])[0]]


@pytest.mark.parametrize("orientation", window.ORIENTATIONS)
def test_each_orientation_reads_a_plain_review(orientation):
    assert found("The rooms were excellent, but the staff wasn't very nice.", orientation=orientation) == [
        ("room", "excellent", "positive"),
        ("staff", "wasn't very nice", "negative"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was really comfortable.", [("comfort", "really comfortable", "positive")]),
        ("We loved the pool.", [("pool", "loved", "positive")]),
        ("The room was too small.", [("room", "too small", "negative")]),
        ("It is wonderful.", [("hotel", "wonderful", "positive")]),
        ("Is the pool clean?", []),
        ("We had a great dinner near the pool.", []),
    ],
)
def test_windows_and_implicit_features(text, expected):
    assert found(text) == expected


def test_the_corpus_gives_orientation_and_implied_features():
    corpus = ["Terrible, tight parking."] * 30 + ["A great, airy room."] * 30 + ["We came by train."] * 600
    assert found("It was tight. The room was airy.", *corpus, orientation="pmi") == [
        ("parking", "tight", "negative"),
        ("room", "airy", "positive"),
    ]
    assert found("The room was airy.", orientation="pmi") == []


@pytest.mark.parametrize(
    ("language", "text"), [("hr", "Soba nije bila dobra."), ("ja", "部屋は快適ではありませんでした。")]
)
def test_other_languages(language, text):
    assert [(feature, polarity) for feature, _, polarity in found(text, language=language)] == [("room", "negative")]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        (Setting(), "needs a taxonomy. Give --taxonomy"),
        (Setting(orientation="google"), "no orientation 'google'"),
        (Setting(orientation="wordnet", language="hr"), "only English"),
    ],
)
def test_what_is_missing_is_named(setting, message):
    with pytest.raises(OpineryError, match=message):
        window.engine(setting)


def test_it_explains_through_the_miner(tmp_path):
    (tmp_path / "taxonomy.yaml").write_text(YAML, encoding="utf-8")
    (review,) = Miner(engine="window", taxonomy=tmp_path / "taxonomy.yaml", explain=True).extract("A dirty pool.")
    assert [reason.source for reason in review.opinions[0].because] == ["taxonomy.yaml", "rule: window", "wordnet"]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["room", "not", "too", "great", "it", "love", ",", "-", "<br>", "😀", "\n", "?"])))
def test_spans_lie_in_the_text(parts):
    text = " ".join(parts)
    for opinion in engine().extract([text])[0]:
        assert all(text[s.start : s.end] == s.text for s in (opinion.aspect, opinion.opinion) if s)
        assert 0 < opinion.confidence <= 1


def test_the_wordnet_table():
    assert "roomy" in wordnet.synonyms("spacious")
    assert ("quiet", -1) in wordnet.relatives("noisy")
    assert wordnet.sentiment("filthy") < 0 < wordnet.sentiment("love", "VERB")
    assert wordnet.leaning("filthy") < 0 < wordnet.leaning("superb")
    assert (wordnet.synonyms("zzz"), wordnet.sentiment("good", "DET"), wordnet.leaning("zzz")) == ([], 0, 0)
