import subprocess
import sys

import pytest

from opinery.domain.properties import THEMES
from opinery.text.glosses import GLOSSED, english, in_language
from opinery.text.language import detect, detector
from opinery.text.terms import term


@pytest.mark.parametrize(
    ("phrase", "language", "expected"),
    [
        ("kvalitetu zvuka", "hr", "sound quality"),
        ("brzom dostavom", "hr", "fast delivery"),
        ("pogled na more", "hr", "sea view"),
        ("omjer cijene i kvalitete", "hr", "value for money"),
        ("bas", "hr", "bass"),
        ("お部屋の広さ", "ja", "room size"),
        ("バッテリーの持ち", "ja", "battery life"),
        ("ｺｽﾊﾟ", "ja", "value for money"),
        ("カーテン", "ja", "curtain"),
    ],
)
def test_nouns_are_glossed_with_their_head_last(phrase, language, expected):
    assert english(phrase, language, noun=True) == expected


def test_outside_a_noun_a_homograph_is_the_commoner_word():
    assert english("bas dobar", "hr") == "good"


@pytest.mark.parametrize("language", GLOSSED)
def test_each_general_property_has_a_name_that_leads_back_to_it(language):
    for theme in THEMES.values():
        assert term(english(in_language(theme.names[0], language), language, noun=True)) == term(theme.names[0])


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("krevet je preuzak i skripi", "hr"),
        ("Odlično!", "hr"),
        ("losa dostava", "hr"),
        ("Dobra pizza", "hr"),
        ("接客最悪", "ja"),
        ("Bluetooth接続OK", "ja"),
        ("ｺｽﾊﾟｻｲｺｰ", "ja"),
        ("Soba je bila čista in udobna", "sl"),
        ("Baterie dlouho nevydrzi", "cs"),
        ("Bateria slaba, nie polecam", "pl"),
        ("Храна је била хладна и лоша", "sr"),
        ("服务态度差", "zh"),
        ("質量很好", "zh"),
        ("음식이 맛있어요", "ko"),
        ("I love it ¯\\_(ツ)_/¯", "en"),
        ("Great 寿司 here", "en"),
    ],
)
def test_detection(text, language):
    assert detect(text) == language


def test_a_short_review_takes_the_likeliest_language_of_its_file():
    english_text, croatian_text, japanese_text = "The room was cold", "Soba je bila hladna", "部屋が寒かった"
    mixed = detector([english_text] * 9 + [croatian_text] * 3)
    assert [*map(mixed, ["Perfect", "fuj", "👍"])] == ["en", "hr", "en"]
    assert detector([croatian_text] * 9)("Super pizza") == "hr"
    assert [*map(detector([japanese_text] * 9), ["Perfect", "👍"])] == ["en", "ja"]


def test_english_loads_nothing_of_the_other_languages():
    script = """
import sys
from opinery import Opinion, Span
from opinery.domain.placing import Placer
from opinery.domain.resources import Domain
from opinery.domain.taxonomy import Taxonomy
from opinery.text import language, sentences, vectors

opened = []
sys.addaudithook(lambda event, arguments: opened.append(str(arguments[0])) if event == "open" else None)
text = "The biryani was great"
sentences.split(text, language.detect(text))
place = Placer(Domain(Taxonomy.from_yaml("{name: cafe, features: [biryani, price, staff]}")), vectors.embed)
print(place(Opinion(aspect=Span.of(text, 4, 11), polarity="positive")).feature)
others = "croatian-", "-hr.", "-ja.", "hbs", "likeness.npz", "fugashi"
print([name for name in opened if any(part in name for part in others)])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["cafe > biryani", "[]"]
