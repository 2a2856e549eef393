import pytest

from opinery.text.language import detect, detector
from opinery.text.terms import term
from opinery.text.vectors import embed


def test_inflections_and_slips_are_one_term():
    assert {term(word) for word in ("Batteries", "battery", "batery", "battery's")} == {"battery"}


def test_synonyms_lie_closer_than_other_words_and_unknown_words_nowhere():
    price, cost, cord, unknown = embed(["price", "the cost", "cord", "xqzvkw"])
    assert price @ cost > 0.7 > 0.3 > price @ cord
    assert not unknown.any()


@pytest.mark.parametrize(
    "text", ["best aap", "wrost aplication evr", "paneer tikka was awesome", "Super fast delivery", "Okayish okayish"]
)
def test_short_or_misspelt_english_is_not_taken_for_another_language(text):
    assert detect(text) in ("en", None)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("La aplicación no funciona y se cierra sola", "es"),
        ("Der Akku ist nach zwei Stunden leer", "de"),
        ("Hrana je bila hladna, a konobar neljubazan", "hr"),
        ("部屋が狭かったです", "ja"),
    ],
)
def test_other_languages(text, language):
    assert detect(text) == language


def test_main_language():
    assert detector(["👍", "ok"])("👍") == "en"
    assert detector(["La comida llegó fría y muy tarde"] * 5 + ["The food was cold"])("👍") == "es"
