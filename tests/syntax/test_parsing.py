from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from threadpoolctl import threadpool_info

from opinery.errors import OpineryError
from opinery.syntax import parsing
from opinery.syntax.parsing import SHIPPED, Parser
from opinery.syntax.paths import ancestors
from opinery.syntax.universal import universal

PIECES = [
    "The",
    "lid",
    "isn't",
    "dont",
    "I&#39;ve",
    "GREAT",
    "!!!",
    ".",
    "<br>",
    "\n",
    "😀",
    "čaša",
    "高い",
    "’s",
    "n't",
]


def tree(text, language="en"):
    [sentence] = Parser.load(language).parse([text])[0].sentences
    return {token.form: (token.pos, token.dep, sentence.tokens[token.head].form) for token in sentence.tokens}


def test_english_has_universal_labels_and_splits_contractions():
    found = tree("The battery isn't very good.")
    assert found["battery"] == ("NOUN", "nsubj", "good")
    assert found["n't"] == ("PART", "advmod", "good")
    assert found["good"] == ("ADJ", "root", "good")


def test_a_rare_adjective_is_no_noun():
    assert tree("The zipper on the pocket of this bag is flimsy.")["flimsy"][0] == "ADJ"


def test_offsets_point_into_the_text_as_written():
    text = "Five Stars\n<b>It</b> can&#39;t hold the batteries"
    tokens = Parser.load("en").parse([text])[0].sentences[0].tokens
    assert [text[token.start : token.end] for token in tokens[1:]] == ["ca", "n&#39;t", "hold", "the", "batteries"]
    assert [token.lemma for token in tokens[1:]] == ["can", "not", "hold", "the", "battery"]


def test_croatian_parses_the_same_without_diacritics():
    assert tree("Čaša je bila odlična.", "hr") == tree("Casa je bila odlicna.", "hr")
    assert tree("Hrana je bila odlična.", "hr")["Hrana"] == ("NOUN", "nsubj", "odlična")


def test_croatian_words_of_reviews_get_their_class():
    found = tree("Liftovi su spori.", "hr")
    assert (found["Liftovi"], found["spori"][0]) == (("NOUN", "nsubj", "spori"), "ADJ")


def test_japanese_keeps_offsets_past_markup():
    text = "<p>部屋は広いです。</p>朝食が美味しかった。"
    first, second = Parser.load("ja").parse([text])[0].sentences
    assert (first.tokens[0].form, first.tokens[0].dep) == ("部屋", "nsubj")
    assert [text[token.start : token.end] for token in second.tokens if token.lemma == "美味しい"] == ["美味しかっ"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12), st.sampled_from(["en", "hr", "ja"]))
def test_any_text_gives_single_rooted_trees_in_text_order(pieces, language):
    text, done = " ".join(pieces), 0
    for sentence in Parser.load(language).parse([text])[0].sentences:
        [root] = [token for token in sentence.tokens if token.dep == "root"]
        for token in sentence.tokens:
            assert ancestors(sentence, token)[-1] == root
            assert token.form and done <= token.start <= token.end <= len(text)
            done = token.start


def test_a_parse_depends_on_neither_batch_nor_thread(sample_rows):
    texts = [max(row.values(), key=len) for row in sample_rows[:40]]
    parser = Parser.load("en")
    together, before = parser.parse(texts), threadpool_info()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda text: parser.parse([text])[0], texts)) == together
    assert threadpool_info() == before


def test_a_pipeline_that_has_met_too_many_words_is_let_go(monkeypatch):
    monkeypatch.setattr(parsing, "_MOST_NEW_STRINGS", 3)
    parser = Parser("en", str(SHIPPED / "en"))
    first = parser.parse(["Zorbly quixes vlomp the grindlewax."])
    assert parser._idle.empty()
    assert parser.parse(["Zorbly quixes vlomp the grindlewax."]) == first


def test_unfit_parsers_are_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    for name, cause in ("no_such_pipeline", "not a spaCy"), (tmp_path, "no dependency"), (SHIPPED / "hr", "reads 'hr'"):
        with pytest.raises(OpineryError, match=cause):
            Parser.load("en", str(name))
    with pytest.raises(OpineryError, match="--parser"):
        Parser.load("de")


def test_spacys_own_english_labels_become_universal():
    doc = Doc(
        spacy.blank("en").vocab,
        ["The", "lid", "of", "it", "is", "not", "thin", "and", "cheap"],
        pos=["DET", "NOUN", "ADP", "PRON", "AUX", "PART", "ADJ", "CCONJ", "ADJ"],
        deps=["det", "nsubj", "prep", "pobj", "ROOT", "neg", "acomp", "cc", "conj"],
        heads=[1, 4, 1, 2, 4, 4, 4, 6, 6],
    )
    _, deps, heads = universal(doc)
    assert deps == ["det", "nsubj", "case", "nmod", "cop", "advmod", "root", "cc", "conj"]
    assert heads == [1, 6, 3, 1, 6, 6, 6, 8, 6]


def test_shipped_parsers_carry_their_licence():
    for language in ("en", "hr"):
        assert "Attribution-ShareAlike" in (SHIPPED / language / "LICENSE").read_text(encoding="utf-8")
