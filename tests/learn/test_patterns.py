import csv
import json
import re
import shutil
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery import Miner, OpineryError, Review
from opinery.domain.taxonomy import Taxonomy
from opinery.io.labels import read_labels
from opinery.io.setting import Setting
from opinery.learn import patterns as learner
from opinery.learn.lesson import Lesson
from opinery.learn.patterns.tuning import Tuning
from opinery.records import leaf
from opinery.scoring import Counts
from opinery.syntax import patterns
from opinery.syntax.patterns import files

TAXONOMY = """
name: phone
features:
  - {name: power, features: [{name: battery life, words: [battery]}, {name: charging time}]}
  - {name: screen, words: [display]}
  - price
"""
VERDICTS = {
    "battery life": {"long": "+", "short": "-", "great": "+"},
    "charging time": {"long": "-", "short": "+", "awful": "-"},
    "screen": {"bright": "+", "dim": "-", "great": "+"},
}


def label(marked, polarity=None, feature=None):
    """A review from a text with its [aspect] and <opinion words> marked."""
    text, opinion = re.sub(r"[][<>]", "", marked), {"feature": feature}
    for part, pattern in ("aspect", r"\[(.*)\]"), ("opinion", "<(.*)>"):
        if words := re.search(pattern, marked):
            start = text.index(words[1])
            opinion[part] = {"text": words[1], "start": start, "end": start + len(words[1])}
    opinion["polarity"] = "positive" if polarity == "+" else "negative"
    return {"text": text, "opinions": [opinion] if polarity else []}


def english():
    frames = "The [{}] is <{}>.", "I think the [{}] was <{}> for us.", "It has a <{1}> [{0}].", "Its [{}] is so <{}>!"
    for (feature, signs), frame in product(VERDICTS.items(), frames):
        yield from (label(frame.format(feature, word), sign, feature) for word, sign in signs.items())
    for name in "phone", "thing", "one", "model", "gadget":
        yield label(f"This {name} is <expensive>.", "-", "price")
        yield label(f"The [screen] is <not bright> on this {name}.", "-", "screen")
        yield label(f"The [panel] of this {name} is <dim>.", "-", "screen")
        yield label(f"After a long day I dropped the {name} on its screen.")


def write(path, reviews):
    path.write_text("".join(json.dumps(review) + "\n" for review in reviews), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patterns")
    (folder / "taxonomy.yaml").write_text(TAXONOMY)
    miner = Miner(engine="patterns", taxonomy=folder / "taxonomy.yaml", language="en")
    return miner.learn(write(folder / "labels.jsonl", english()), folder / "domain")


@pytest.fixture
def domain(learnt, tmp_path):
    return shutil.copytree(learnt, tmp_path / "domain")


def opinions(domain, text, **more):
    return Miner(engine="patterns", domain=domain, explain=True, **{"language": "en"} | more).extract(text)[0].opinions


def found(domain, text):
    return [(leaf(each.feature), each.opinion.text, each.polarity) for each in opinions(domain, text)]


def edit(domain, source, **cells):
    """Change the row that an explanation names, and save it as a European spreadsheet would."""
    name, line = source.split(":")
    rows = list(csv.DictReader((domain / name).read_text(encoding="utf-8-sig").splitlines()))
    rows[int(line) - 2] |= cells
    with (domain / name).open("w", encoding="utf-16", newline="") as file:
        table = [rows[0], *([re.sub(r"(?<=\d)\.(?=\d)", ",", cell) for cell in row.values()] for row in rows)]
        csv.writer(file, delimiter=";").writerows(table)


def add(domain, name, row):
    with (domain / "patterns" / name).open("a", encoding="utf-8") as file:
        file.write(row + "\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My battery is long.", [("battery life", "long", "positive")]),
        ("My charging time is long.", [("charging time", "long", "negative")]),
        ("The display isn't great.", [("screen", "isn't great", "negative")]),
        ("The display is too bright.", [("screen", "too bright", "negative")]),
        ("The panel is bright.", [("screen", "bright", "positive")]),
        ("This case is expensive.", [("price", "expensive", "negative")]),
        ("After a long walk I looked at the screen.", []),
    ],
)
def test_what_was_learnt_carries_over_to_new_sentences(learnt, text, expected):
    assert found(learnt, text) == expected


def test_the_lexicon_is_summed_up_the_tree(learnt):
    rows = {leaf(row.feature): row for row in files.read(learnt / "patterns").lexicon if row.term == "long"}
    assert (rows["battery life"].opinions, rows["charging time"].opinions, rows["power"].opinions) == (4, 4, 8)
    assert rows["charging time"].orientation < -0.5 < rows["power"].orientation < 0.5 < rows["battery life"].orientation


@pytest.mark.parametrize(
    ("text", "detail", "cells", "expected"),
    [
        ("The screen is bright.", "orientation", {"orientation": "-0.8"}, [("screen", "negative")]),
        ("The screen is bright.", "'bright' on", {"probability": "0"}, []),
        ("The screen is bright.", "feature to opinion", {"precision": "0"}, []),
        ("The screen is bright.", "names", {"feature": "Price"}, [("price", "positive")]),
        ("The screen is bright.", "at least", {"value": "1"}, []),
        ("The screen is not bright.", "negates", {"kind": "non-negation"}, [("screen", "positive")]),
        ("The screen is not bright.", "opinion to special", {"precision": "0.1"}, [("screen", "positive")]),
        ("This case is expensive.", "implies", {"feature": "power"}, [("power", "negative")]),
    ],
)
def test_editing_the_row_that_explains_an_opinion_changes_it(domain, text, detail, cells, expected):
    (before,) = opinions(domain, text)
    edit(domain, next(reason.source for reason in before.because if detail in reason.detail), **cells)
    assert [(feature, polarity) for feature, _, polarity in found(domain, text)] == expected


def test_new_rows_and_new_taxonomy_words_count(domain):
    text = "The screen is meh. The speaker is great."
    assert not found(domain, text)
    add(domain, "lexicon.csv", "Meh,,-1")
    (domain / "taxonomy.yaml").write_text(TAXONOMY.replace("price", "cost") + "  - speaker\n")
    assert found(domain, text) == [("screen", "meh", "negative"), ("speaker", "great", "positive")]


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [
        ("lexicon.csv", "meh,,-3", r"lexicon.csv, line \d+: the orientation is -3"),
        ("lexicon.csv", "meh,,", "has no orientation"),
        ("cues.csv", "pricey,prize,1", r"cues.csv, line \d+: .*nearest is 'phone > price'"),
        ("words.csv", "lcd,scren,1", "nearest is 'phone > screen'"),
        ("expressions.csv", "nope,negative ish", "no kind 'negative ish'"),
        ("settings.csv", "threshold,0.5", "no name 'threshold'"),
    ],
)
def test_a_wrong_row_is_refused(domain, name, row, message):
    add(domain, name, row)
    with pytest.raises(OpineryError, match=message):
        opinions(domain, "The screen is dim.")


def test_missing_resources_name_the_command(domain):
    (domain / "patterns/cues.csv").unlink()
    for folder in None, domain / "nothing", domain:
        with pytest.raises(OpineryError, match=r"opinery learn .*--engine patterns"):
            patterns.engine(Setting(folder=folder))


def lexicon(learnt, folder, **more):
    labels = read_labels(learnt.parent / "labels.jsonl", Taxonomy.from_yaml(TAXONOMY))
    learner.learn(Lesson(reviews=labels.reviews, taxonomy=labels.taxonomy, **more), folder)
    return {row.term: (row.origin, row.orientation > 0) for row in files.read(folder).lexicon if not row.feature}


def test_expansion_and_its_switches(learnt, tmp_path):
    texts = "It is bright and vivid.", "It is vivid and crisp.", "It is great but clunky."
    unlabelled = [Review("", text) for text in texts]
    terms = lexicon(learnt, tmp_path, unlabelled=unlabelled, options=frozenset({"no-wordnet"}))
    assert [terms[word] for word in ("vivid", "crisp", "clunky")] == [("conjunctions", each) for each in (1, 1, 0)]
    assert "cheap" not in terms
    terms = lexicon(learnt, tmp_path, unlabelled=unlabelled, options=frozenset({"no-conjunctions"}))
    assert (terms["cheap"], terms.get("clunky")) == (("wordnet", True), None)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"options": frozenset({"no-magic"})}, "no switch 'magic'"),
        ({"options": frozenset({"wordnet"}), "language": "hr"}, "WordNet is English"),
        ({}, "No label has opinion words"),
    ],
)
def test_a_lesson_that_cannot_be_learnt(tmp_path, more, message):
    labels = read_labels(write(tmp_path / "labels.jsonl", [label("The [screen] is dim.", "-")]))
    with pytest.raises(OpineryError, match=message):
        learner.learn(Lesson(reviews=labels.reviews, **more), tmp_path)


def test_favouring_precision_raises_the_threshold():
    tuning = Tuning({}, [Counts(90 - step, 100 - step + (80 - step) ** 2 // 50, 100) for step in range(81)])
    assert tuning.threshold(1) < tuning.threshold(0.5)


@pytest.mark.parametrize(
    ("language", "frame", "nouns", "signs", "text"),
    [
        ("hr", "[{}] je <{}>.", "Pizza Juha Salata Dostava", {"ukusna": "+", "hladna": "-"}, "Juha nije ukusna."),
        ("ja", "[{}]が<{}>です。", "料理 寿司 スープ 魚", {"美味しい": "+", "冷たい": "-"}, "寿司が美味しくなかった。"),
    ],
)
def test_it_learns_other_languages_without_a_taxonomy(tmp_path, language, frame, nouns, signs, text):
    reviews = [label(frame.format(noun, word), signs[word]) for noun, word in product(nouns.split(), signs)]
    Miner(engine="patterns", language=language).learn(write(tmp_path / "labels.jsonl", reviews), tmp_path / "domain")
    (opinion,) = opinions(tmp_path / "domain", text, language=language)
    assert (opinion.aspect.start, opinion.polarity, opinion.negated) == (0, "negative", True)


def test_one_label_is_enough_to_learn_from(tmp_path):
    labels = write(tmp_path / "labels.jsonl", [label("The [screen] is <dim>.", "-", "screen")])
    Miner(engine="patterns", language="en").learn(labels, tmp_path / "domain")
    assert "dim" in {row.term for row in files.read(tmp_path / "domain/patterns").lexicon}


@pytest.fixture(scope="module")
def engine(learnt):
    return patterns.engine(Setting(folder=learnt))


WORDS = ["The", "screen", "is", "not", "too", "long", "dim", "expensive", "and", ".", "-", "<b>", "😀", "\n"]


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), min_size=1, max_size=3))
def test_spans_lie_in_the_text_whatever_the_batch(engine, texts):
    together = engine.extract(texts)
    assert together[-1] == engine.extract(texts[-1:])[0]
    for text, opinions in zip(texts, together, strict=True):
        assert all(text[s.start : s.end] == s.text for each in opinions for s in (each.aspect, each.opinion) if s)
