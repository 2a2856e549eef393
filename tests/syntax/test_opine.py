import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery.domain.resources import Domain, LexiconRow, ScaleRow
from opinery.io.setting import Setting
from opinery.records import Analysis, Opinion, Review, Span
from opinery.syntax.opine import engine, explicit_features, ranked_opinions, sentence_polarities
from opinery.syntax.opine.clues import Clue, Clues
from opinery.syntax.opine.orientation import Orient, Reading
from opinery.syntax.opine.relaxation import Step, relax
from opinery.syntax.opine.survey import finding, sample
from opinery.syntax.parsing import Parser
from opinery.syntax.pipeline import run

SEEDS = Clues(
    [Clue(word, listed=1) for word in ("good", "great", "love")] + [Clue(word, listed=-1) for word in ("bad", "hate")],
    "en",
)


def opinions(text, language="en", corpus=(), **domain):
    reviews = [Review("", each) for each in (text, *corpus)]
    return engine(Setting(language=language, domain=Domain(**domain), corpus=lambda: reviews)).extract([text])[0]


def triplets(text, *more, **settings):
    return [(o.aspect and o.aspect.text, o.opinion.text, o.polarity) for o in opinions(text, *more, **settings)]


def leans(text, corpus=(), stars=None, **changes):
    """How each opinion word of `text` leans, with only five seed words known."""
    *trees, tree = Parser.load("en").parse([*corpus, text])
    readings = [
        Reading(each, run(finding(SEEDS), each), n) for each, n in zip(trees, stars or [None] * 99, strict=False)
    ]
    orient = Orient(**vars(Orient.learn(SEEDS, readings)) | changes)
    return {draft.opinion.term: draft.orientation for draft in run([*finding(SEEDS), orient], tree)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It has a great screen.", [("screen", "great", "positive")]),
        ("The battery life is not very good.", [("battery life", "not very good", "negative")]),
        ("I love the keyboard.", [("keyboard", "love", "positive")]),
        ("The zoom works perfectly.", [("zoom", "works perfectly", "positive")]),
        ("The staff and the food were excellent.", [(x, "excellent", "positive") for x in ("staff", "food")]),
        ("The handle is too short.", [("handle", "too short", "negative")]),
        ("The tea was too sweet.", [("tea", "too sweet", "negative")]),
        ("The manual is a joke.", [("manual", "joke", "negative")]),
        ("I opened the menu, and it was terrible.", [("menu", "terrible", "negative")]),
        ("It is terrible.", [(None, "terrible", "negative")]),
        ("Is the screen good?", []),
        ("I bought it on Monday.", []),
    ],
)
def test_opinion_phrases(text, expected):
    assert triplets(text) == expected


def test_croatian_and_japanese():
    assert triplets("Hrana nije bila ukusna.", "hr") == [("Hrana", "nije bila ukusna", "negative")]
    assert triplets("部屋が汚い。", "ja") == [("部屋", "汚い", "negative")]


def test_the_frame_is_filled():
    [zipper] = opinions("The zipper on the pocket of this bag is flimsy.")
    assert ([span.text for span in zipper.aspect_of], zipper.subject_span.text) == (["pocket"], "bag")
    assert zipper.property == "durability"
    assert opinions("My son loves the pictures.")[0].holder == "other"
    assert opinions("My previous model was terrible.")[0].subject == "other"
    assert opinions("It is very expensive.")[0].property == "price"


def test_step_one_learns_a_word_from_its_conjunctions():
    corpus = ["The sound is good and warm.", "The sound is great but boxy."] * 5
    assert leans("The case is warm.", corpus)["warm"] > 0.05
    assert leans("The case is boxy.", corpus)["boxy"] < -0.05


def test_step_one_learns_from_ratings():
    corpus, stars = ["The bread is crusty.", "The bread is spongy."] * 10, [1, -1] * 10
    assert (
        leans("It is crusty.", corpus, stars)["crusty"] > 0.05 > -0.05 > leans("It is spongy.", corpus, stars)["spongy"]
    )


def test_step_two_tells_a_hot_room_from_hot_water():
    corpus = ["The room was hot and bad.", "The water was hot and good."] * 5
    assert leans("The room was hot.", corpus)["hot"] < -0.05
    assert leans("The water was hot.", corpus)["hot"] > 0.05
    assert leans("The room was hot.", corpus, pairs={}) == leans("The water was hot.", corpus, pairs={})


def test_step_three_reads_the_sentence():
    assert leans("I hate this large scanner.")["large"] < -0.02
    assert leans("I love this large scanner.")["large"] > 0.02
    assert abs(leans("I love this large scanner.", in_sentence=False)["large"]) < 0.001


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.floats(-5, 5)), max_size=9))
def test_relaxation_keeps_chances_and_has_no_favourite_side(links):
    initial = np.array([[0.8, 0.1, 0.1], [0.1, 0.2, 0.7], [0.3, 0.3, 0.4]])
    labels = relax(initial, links, Step(3, 1))
    assert np.allclose(labels.sum(axis=1), 1)
    assert np.allclose(relax(initial[:, [1, 0, 2]], links, Step(3, 1)), labels[:, [1, 0, 2]])


def test_the_domains_lexicon_and_scales_count():
    text = "The bass is zorbish."
    assert triplets(text) == []
    domain = {
        "lexicon": (LexiconRow("zorbish", "negative", -2, 0, 9),),
        "scales": (ScaleRow("size", "negative", "zorbish", 0.9, 9),),
    }
    [found] = opinions(text, **domain)
    assert (found.polarity, found.strength, found.property) == ("negative", 0.9, "size")


def test_features_and_their_opinions_by_strength():
    texts = ["The screen is good.", "The screen is superb.", "The screen is great.", "A great person."]
    reviews = [Analysis("", text, "en", tuple(opinions(text))) for text in texts]
    assert explicit_features(reviews) == {"screen": 3}
    assert [each.opinion.text for each in ranked_opinions(reviews)["screen"]] == ["superb", "great", "good"]


def test_a_balanced_sentence_takes_the_polarity_before_it():
    text = "Awful. Nice but slow. Fine."
    said = {"Awful": "negative", "Nice": "positive", "slow": "negative", "Fine": "positive"}
    found = (Opinion(opinion=Span.of(text, text.index(w), text.index(w) + len(w)), polarity=p) for w, p in said.items())
    assert sentence_polarities(Analysis("", text, "en", tuple(found))) == {0: "negative", 1: "negative", 2: "positive"}


def test_a_large_input_is_sampled_from_end_to_end():
    taken = sample([Review(str(number), "x" * 1000) for number in range(3000)], "en")
    assert len(taken) == 1000 and int(taken[-1].id) > 2990


@pytest.fixture(scope="module")
def without_corpus():
    return engine(Setting())


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(
            [
                "the",
                "it",
                "they",
                "not",
                "too",
                "good",
                "bad",
                "love",
                "works",
                "well",
                "sound",
                "quality",
                "lid",
                "and",
                "but",
                ",",
                ".",
                "of",
                "?",
                "😀",
            ]
        )
    )
)
def test_any_words_give_true_spans(without_corpus, words):
    text = " ".join(words)
    for opinion in without_corpus.extract([text])[0]:
        assert all(text[s.start : s.end] == s.text for s in (opinion.opinion, opinion.aspect, *opinion.aspect_of) if s)
        assert 0 < opinion.confidence <= 1 and 0 < opinion.strength <= 1


def test_the_command_explains_each_opinion(cli, write_reviews):
    done = cli(
        "extract", write_reviews([{"text": "The lid of this kettle is awful."}]), "--engine", "opine", "--explain"
    )
    [opinion] = json.loads(done.stdout)["opinions"]
    assert (opinion["aspect"]["text"], opinion["polarity"]) == ("lid", "negative")
    assert {"spot", "link", "orient"} <= {reason["stage"] for reason in opinion["because"]}
