"""Themes and quotes."""

import datetime
import importlib

from hypothesis import given, settings
from hypothesis import strategies as st

from opinery import summary
from opinery.summary.excerpts import excerpt
from tests.summary.runs import make_run, review, said


def complaints(folder):
    wordings = [("leaking", 0.45)] * 5 + [("Leaks", 0.45), ("leaked", 0.45)] * 2 + [("too noisy", 0.45)] * 4
    wordings += [("dangerous", 0.95)] * 3 + [("bad", 0.45), ("terrible", 0.7)]
    reviews = [
        review(said("lid", "-", words, strength=level), after=f"No. {n}") for n, (words, level) in enumerate(wordings)
    ]
    return summary.Tally(make_run(folder, [*reviews, review(said("lid", "+", "not leaking"))]))


def test_similar_opinions_are_grouped_and_ranked_by_count_and_by_strength(tmp_path):
    found = [row for row in summary.themes(complaints(tmp_path)).to_pylist() if row["polarity"] == "negative"]
    assert [(row["says"], row["reviews"], row["plain"]) for row in found] == [
        ("leaking", 9, False),
        ("too noisy", 4, False),
        ("dangerous", 3, False),
        ("bad", 2, True),
    ]
    assert min(found, key=lambda row: row["strength_rank"])["says"] == "dangerous"


def test_a_features_quotes_take_its_themes_in_turn(tmp_path):
    quotes = summary.quotes(complaints(tmp_path), per_feature=3, themes=0).to_pylist()
    words = [row["quote"][row["opinion_start"] : row["opinion_end"]] for row in quotes if row["polarity"] == "negative"]
    assert words == ["leaking", "too noisy", "dangerous"]


def test_a_text_is_quoted_once_and_a_branch_is_quoted_for_its_parent(tmp_path):
    twice = review(said("lid > hinge", "-", "loose"), said("lid > hinge", "-", "rusty"))
    quotes = summary.quotes(make_run(tmp_path, [twice] * 3), themes=0)
    assert quotes["feature"].to_pylist() == ["kettle > lid", "kettle > lid > hinge"]


def test_quotes_keep_to_their_group_and_dates(kettles):
    december = datetime.date(2024, 12, 1)
    quotes = summary.quotes(kettles, "product", ["Brio"], features=["kettle > lid"], since=december).to_pylist()
    assert {(row["product"], row["feature"], row["date"]) for row in quotes} == {("Brio", "kettle > lid", december)}


def test_a_quote_from_a_huge_review_is_short_and_rightly_marked(tmp_path):
    filler = "😀 Tea &amp; toast.<br>" * 2000
    [quote] = summary.quotes(
        make_run(tmp_path, [review(said("lid", "-", "badly cracked all over"), before=filler, after=filler)])
    ).to_pylist()
    assert quote["quote"] == "The lid is badly cracked all over."
    assert quote["quote"][quote["aspect_start"] : quote["aspect_end"]] == "lid"
    assert quote["before"].startswith("…") and quote["after"].endswith("…") and "Tea & toast.\n" in quote["after"]


@settings(deadline=None)
@given(st.text("ab .!\n😀", max_size=400), st.text("ab .!\n😀", max_size=400))
def test_an_excerpt_loses_nothing_and_keeps_its_opinion(before, after):
    cut = excerpt(f"{before}weak{after}", (len(before), len(before) + 4), None)
    assert cut.before + cut.quote + cut.after == f"{before}weak{after}"
    assert cut.quote[cut.opinion_start : cut.opinion_end] == "weak"
    assert len(cut.quote) < 200


def test_quotes_are_the_same_when_groups_are_taken_a_few_at_a_time(kettles, monkeypatch):
    at_once = summary.quotes(kettles, "product")
    monkeypatch.setattr(importlib.import_module("opinery.summary.quotes"), "_REVIEWS_AT_ONCE", 100)
    assert summary.quotes(kettles, "product") == at_once


def test_an_opinion_without_words_is_quoted_at_its_aspect_or_at_the_start(tmp_path):
    text = "It came on Monday. Third lid this year."
    bare = {"opinion": None, "opinion_start": None, "opinion_end": None}
    opinions = [said("lid", "-") | bare | {"aspect_start": 25, "aspect_end": 28}, said("", "-") | bare]
    quotes = summary.quotes(make_run(tmp_path, [{"text": text, "opinions": opinions}])).to_pylist()
    assert [(row["feature"], row["quote"]) for row in quotes] == [
        ("kettle", "It came on Monday."),
        ("kettle > lid", "Third lid this year."),
    ]
