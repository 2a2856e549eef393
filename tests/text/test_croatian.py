import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.text.sentences import split
from opinery.text.terms import negates, term

WORDS = [
    "loš",
    "Čaša",
    "rođendan",
    "ĐUVEČ",
    "gdje",
    "žlica",
    "ćevapi",
    "šžćčx",
    "3",
    "npr",
    "ok",
    "međutim",
    "odličnooo",
]
GAPS = [" ", ". ", ".", "!", ", ", "\n", "<br>"]
texts = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join), max_size=12).map("".join)


def forms(text):
    return [[word.form for word in sentence] for sentence in split(text, "hr")]


def typed(text, dj="d"):
    return text.translate(str.maketrans("čćšžČĆŠŽ", "ccszCCSZ") | {ord("đ"): dj, ord("Đ"): dj.upper()})


@given(texts)
def test_diacritics_make_no_difference(text):
    for other in (typed(text), typed(text, "dj"), unicodedata.normalize("NFD", text)):
        assert forms(other) == forms(text)
        assert term(other, "hr") == term(text, "hr")


def test_spelling_is_restored_and_offsets_are_the_originals():
    text = "Losa rodjendanska c\u030casa, Zxqš"
    assert [(word.form, text[word.start : word.end]) for word in split(text, "hr")[0]][::2] == [
        ("Loša", "Losa"),
        ("čaša", "c\u030casa"),
        ("Zxqs", "Zxqš"),
    ]


def test_ordinals_and_abbreviations_end_no_sentence():
    assert len(forms("Soba na 3. katu, npr. bez lifta. Dajem 2. Nikad više.")) == 3


@pytest.mark.parametrize(
    ("lemma", "others"),
    [
        ("pizza", "pizze pizzu pizzom Pizzama"),
        ("doručak", "doručka dorucku"),
        ("jastuk", "jastuci jastucima jastuka"),
        ("dostava", "dostave dostvaa dostavom"),
        ("cijena", "cjena cijene"),
        ("mlijeko", "mlijeka mljeko"),
        ("težak", "teška teski"),
        ("ukusan", "ukusna najukusnija"),
    ],
)
def test_inflections_and_slips_are_one_term(lemma, others):
    assert {term(word, "hr") for word in others.split()} == {lemma}


def test_the_forms_of_an_unknown_word_are_one_term():
    assert len({term(word, "hr") for word in ("grmalj", "grmalja", "grmaljem", "grmaljima")}) == 1


def test_negation_survives():
    assert negates("nece raditi", "hr")
    assert term("nije dobar", "hr") != term("je dobar", "hr")
    assert not negates("je dobar", "hr")
