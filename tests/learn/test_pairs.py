import json
import random
import shutil
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery import Miner
from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.errors import OpineryError
from opinery.io.setting import Setting
from opinery.learn.lesson import Lesson
from opinery.learn.pairs import learn
from opinery.learn.pairs.statistics import latent
from opinery.records import Analysis, Opinion, Review, Span
from opinery.syntax.pairs import engine

TAXONOMY = Taxonomy(Feature("cafe", features=tuple(map(Feature, ("pizza", "beer", "soup", "price")))))
FOODS = "pizza", "beer", "soup"
SAID = {"good": "positive", "great": "positive", "awful": "negative", "bland": "negative", "squelchy": "negative"}


def review(text, *labels, language="en"):
    """Each label is an aspect, opinion words, a polarity, a feature, and what the aspect belongs to."""

    def span(words):
        return words and Span.of(text, text.index(words), text.index(words) + len(words))

    opinions = tuple(
        Opinion(
            aspect=span(a), opinion=span(o), polarity=p, feature=f and f"cafe > {f}", aspect_of=tuple(map(span, of))
        )
        for a, o, p, f, *of in labels
    )
    return Analysis("", text, language, opinions)


def made_up(chance):
    (a, b), (x, y) = chance.sample(FOODS, 2), chance.sample(sorted(SAID), 2)
    return chance.choice(
        [
            review(f"The {a} was {x}, and the {b} was {y}.", (a, x, SAID[x], a), (b, y, SAID[y], b)),
            review(f"We had a {x} {a} with our {b}.", (a, x, SAID[x], a)),
            review(f"The weather was {x}, so we ordered {a}."),
            review(f"We shared the {a}. Really {x}.", (a, x, SAID[x], a)),
            review(f"The smell of the {a} was {x}.", ("smell", x, SAID[x], a, a)),
            review(f"The {a} was cold.", (a, "cold", "positive" if a == "beer" else "negative", a)),
            review("Sadly it is steep.", (None, "steep", "negative", "price")),
        ]
    )


CHANCE = random.Random(0)
LESSON = Lesson(reviews=[made_up(CHANCE) for _ in range(280)], taxonomy=TAXONOMY)


def learnt(lesson, folder):
    (folder / "pairs").mkdir()
    learn(lesson, folder / "pairs")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return learnt(LESSON, tmp_path_factory.mktemp("domain"))


@pytest.fixture(scope="module")
def pairs(folder):
    return engine(Setting(folder=folder))


def triplets(pairs, text):
    return [(o.aspect and o.aspect.text, o.opinion.text, o.polarity) for o in pairs.extract([text])[0]]


def test_each_clue_finds_its_own_aspect(pairs):
    expected = [("soup", "squelchy", "negative"), ("pizza", "great", "positive")]
    assert triplets(pairs, "The soup was squelchy, and the pizza was great.") == expected
    assert triplets(pairs, "The beer was not good.") == [("beer", "not good", "negative")]


def test_polarity_depends_on_the_aspect(pairs):
    assert [triplets(pairs, f"The {food} was cold.")[0][2] for food in ("beer", "soup")] == ["positive", "negative"]


def test_an_aspect_is_found_a_sentence_earlier(pairs):
    assert triplets(pairs, "We shared the soup. Really awful.") == [("soup", "Really awful", "negative")]


def test_a_remark_on_something_else_is_no_opinion(pairs):
    assert triplets(pairs, "The weather was great, so we ordered beer.") == []


def test_chains_and_implicit_features(pairs):
    [smell], [steep] = pairs.extract(["The smell of the soup was awful.", "Sadly it is steep."])
    assert [span.text for span in smell.aspect_of] == ["soup"]
    assert (steep.aspect, steep.feature) == (None, "cafe > price")


def test_the_latent_model_smooths_over_unseen_pairs():
    seen = Counter({(noun, word): 5 for noun in FOODS for word in ("tasty", "salty")})
    seen += Counter({(noun, word): 5 for noun in ("waiter", "cook") for word in ("rude", "kind")})
    model = latent(seen)
    assert model.affinity("soup", "tasty") > 0 > model.affinity("soup", "rude")
    assert model.affinity("table", "rude") is None


def test_the_same_labels_give_the_same_tables(folder, tmp_path):
    again = learnt(LESSON, tmp_path)
    assert all(path.read_bytes() == (again / "pairs" / path.name).read_bytes() for path in folder.glob("pairs/*.csv"))


def test_groups_can_be_switched_off_and_ratings_add_clues(tmp_path):
    rated = [Review("", "The soup was starchy.", rating=1), Review("", "The soup was here.", rating=5)] * 20
    learnt(replace(LESSON, options=frozenset({"no-syntactic"}), unlabelled=rated), tmp_path)
    weights = (tmp_path / "pairs/weights.csv").read_text(encoding="utf-8")
    assert "distance>" in weights and "path=" not in weights
    assert "starchy" in (tmp_path / "pairs/clues.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"options": frozenset({"no-colour"})}, "no switch 'colour'"),
        ({"reviews": [review("Good soup.", ("soup", None, "positive", "soup"))]}, "No label has opinion words"),
        ({"reviews": [review("Soup, hmm.", ("Soup", ",", "positive", "soup"))]}, "too few"),
    ],
)
def test_unfit_lessons_are_refused(changes, message, tmp_path):
    with pytest.raises(OpineryError, match=message):
        learnt(replace(LESSON, **changes), tmp_path)


def test_an_edited_row_changes_the_result(folder, tmp_path):
    shutil.copytree(folder / "pairs", tmp_path / "pairs")
    with (tmp_path / "pairs/weights.csv").open("a", encoding="utf-8") as weights:
        weights.write("positive,clue=good,-20\n")
    assert triplets(engine(Setting(folder=tmp_path)), "The soup was good.") == [("soup", "good", "negative")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("statistics.npz", "junk", "damaged"),
        ("weights.csv", "classifier,fact,weight\nopinion,always,much\n", "line 2: 'much'"),
        ("weights.csv", "", "no row for the classifier"),
        ("clues.csv", "term,kind\ncold,adjektive\n", "no kind 'adjektive'"),
        ("clues.csv", "term,listed\ncold,5\n", "out of range"),
        ("settings.csv", "setting,value\nthreshold,40\n", "from 0 to 1"),
        ("settings.csv", "setting,value\ntreshold,0.3\n", "no setting 'treshold'"),
    ],
)
def test_broken_files_are_named(folder, tmp_path, name, content, message):
    shutil.copytree(folder / "pairs", tmp_path / "pairs")
    (tmp_path / "pairs" / name).write_text(content, encoding="utf-8")
    with pytest.raises(OpineryError, match=message):
        engine(Setting(folder=tmp_path))


def test_without_a_domain_the_command_is_named():
    with pytest.raises(OpineryError, match="opinery learn"):
        engine(Setting())


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(
            [
                "the",
                "it",
                "not",
                "too",
                "good",
                "cold",
                "soup",
                "beer",
                "smell",
                "of",
                "was",
                "and",
                ",",
                ".",
                "?",
                "😀",
            ]
        )
    )
)
def test_any_words_give_true_spans(pairs, words):
    text = " ".join(words)
    for opinion in pairs.extract([text])[0]:
        assert all(text[s.start : s.end] == s.text for s in (opinion.opinion, opinion.aspect, *opinion.aspect_of) if s)


@pytest.mark.parametrize(
    ("language", "frame", "nouns", "words"),
    [
        ("hr", "{} je bila {}.", ("Juha", "Salata", "Riba"), {"odlična": "positive", "hladna": "negative"}),
        ("ja", "{}が{}。", ("部屋", "風呂", "廊下"), {"広い": "positive", "汚い": "negative"}),
    ],
)
def test_other_languages_through_the_miner(language, frame, nouns, words, tmp_path):
    reviews = [
        review(frame.format(n, w), (n, w, p, None), language=language) for n in nouns[:2] for w, p in words.items()
    ]
    lines = (json.dumps(replace(each, id=str(n)).to_dict()) for n, each in enumerate(reviews * 9))
    (tmp_path / "labels.jsonl").write_text("\n".join(lines), encoding="utf-8")
    domain = Miner(engine="pairs", language=language).learn(tmp_path / "labels.jsonl", tmp_path / "domain")
    found = Miner(engine="pairs", language=language, domain=domain).extract([frame.format(nouns[2], w) for w in words])
    assert [(o.aspect.text, o.polarity) for each in found for o in each.opinions] == [
        (nouns[2], p) for p in words.values()
    ]
