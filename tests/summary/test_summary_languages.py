import random

import pytest

from opinery.summary import ratings
from opinery.summary.excerpts import excerpt
from opinery.summary.wordings import Wording, group
from tests.summary.runs import make_run


def test_one_theme_gathers_inflections_and_languages():
    said = [("preglasan", "hr"), ("jako glasna", "hr"), ("loud", "en"), ("うるさかったです", "ja"), ("odličan", "hr")]
    wordings = [
        Wording(number, "", words, False, 9 - number, language) for number, (words, language) in enumerate(said)
    ]
    themes = group(wordings, ["usisavač", "buka"])
    assert [([one.phrase for one in theme.wordings], theme.plain) for theme in themes] == [
        ([0, 1, 2, 3], False),
        ([4], True),
    ]


@pytest.mark.parametrize(
    ("words", "language", "says"),
    [
        ("nije tih", "hr", "nije tih"),
        ("tih", "hr", "(not) tih"),
        ("使えません", "ja", "使えません"),
        ("silent", "en", "(not) silent"),
    ],
)
def test_a_negator_is_added_only_where_the_words_lack_it(words, language, says):
    assert group([Wording(0, "", words, True, 1, language)], ["kettle"])[0].says == says


def test_a_japanese_quote_is_its_whole_sentence():
    sentence = "朝食は冷めていて、少し残念でした。"
    text = "駅から歩いて、すぐに着きました。" * 20 + sentence + "部屋は広くて、快適でした。" * 20
    start = text.index("冷めて")
    found = excerpt(text, (start, start + 5), (start - 3, start - 1))
    assert (found.quote, found.flaws) == (sentence, 0)


@pytest.mark.parametrize(
    ("language", "good", "bad", "filler"),
    [("ja", "快適", "故障", "あいうえおかきくけこ"), ("hr", "odličn", "uzasn", "aeioumghjk")],
)
def test_ratings_are_predicted_without_spaces_and_through_endings(tmp_path, language, good, bad, filler):
    chance = random.Random(0)
    reviews = [
        {"text": word + "".join(chance.sample(filler, 6)), "rating": stars, "language": language, "opinions": []}
        for word, stars in [(good, 5), (bad, 1)] * 60
    ]
    rows = ratings(make_run(tmp_path, reviews)).to_pylist()
    assert sum(abs(row["predicted"] - row["rating"]) <= 1 for row in rows) >= 115
