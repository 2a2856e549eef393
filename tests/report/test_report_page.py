import importlib
import random
import re

import pytest

from opinery.errors import OpineryError
from opinery.records import Analysis, Opinion, Span
from opinery.report import analyses_html, summary_html, write_report
from opinery.report.rendering import highlighted, percent
from tests.summary.runs import make_run, review, said, shop, shuffled


def written(folder, reviews, **options):
    write_report(make_run(folder, reviews, **options))
    return (folder / "report.html").read_text(encoding="utf-8")


def sections(html):
    return re.findall(r'<section[^>]* id="([\w-]+)"', html)


def test_the_same_run_gives_the_same_bytes(kettles, tmp_path):
    write_report(make_run(tmp_path, shop()), "Country")
    for name in ("report.html", "summary.csv"):
        assert (tmp_path / name).read_bytes() == (kettles.path / name).read_bytes()


def test_sections_without_data_are_left_out_and_one_mention_is_no_percentage(tmp_path):
    html = written(tmp_path, [review(said("lid", "+"))])
    assert sections(html) == ["most-positive", "features", "counted"]
    assert "too few to say" in html and "Not mentioned: handle, price, cord" in html
    assert "100%" not in re.sub(r"<[^>]*>", "", html[html.index("<main") : html.index("</main")])


@pytest.mark.parametrize(
    ("reviews", "shown"),
    [
        ([], ["counted"]),
        ([review(skipped="empty")], ["counted"]),
        ([review(after=f"Text {n}", rating=1 + n % 5, product="AB"[n % 2]) for n in range(60)], ["ratings", "counted"]),
        ([review(said("", "+"), said(None, "-"), rating=5)] * 60, ["features", "unplaced", "counted"]),
    ],
)
def test_runs_with_little_in_them_still_get_a_page(tmp_path, reviews, shown):
    assert sections(written(tmp_path, reviews, taxonomy="name: kettle")) == shown


def test_shuffled_data_gets_no_claim_on_the_page(tmp_path):
    html = written(tmp_path, shuffled(shuffled(shop(), "rating", 1), "product", 2))
    assert "No complaint goes with lower ratings" in html and "No difference here is larger than chance" in html
    assert "stars lower" not in html and "▼" not in html


@pytest.mark.parametrize(("budget", "all_listed"), [(250_000, True), (130_000, False)])
def test_quotes_and_then_products_give_way_to_the_size_budget(tmp_path, monkeypatch, budget, all_listed):
    monkeypatch.setattr(importlib.import_module("opinery.report.page"), "BUDGET", budget)
    noise = random.Random(0)
    reviews = [
        review(said("lid", "-"), after=noise.randbytes(900).hex(), product=f"Model {n % 200}") for n in range(400)
    ]
    html = written(tmp_path, reviews)
    assert len(html.encode()) <= budget
    assert (html.count("<option") == 201) == all_listed
    assert bool(re.search(r'label="Product \(the \d+ largest of 200', html)) != all_listed


def test_an_unknown_column_writes_nothing(tmp_path):
    with pytest.raises(OpineryError, match="no column 'town'"):
        write_report(make_run(tmp_path, shop(5)), "town")
    assert not {"report.html", "summary.csv"} & {file.name for file in tmp_path.iterdir()}


def test_a_share_is_never_rounded_to_none_or_all():
    assert [percent(share) for share in (0, 0.0001, 0.004, 0.5, 0.998, 1)] == [
        "0%",
        "<0.1%",
        "0.4%",
        "50%",
        ">99%",
        "100%",
    ]


def test_marks_may_overlap():
    assert highlighted("a<bc", [(0, 3, "x"), (2, 4, "y"), (None, None, "z")]) == (
        '<mark class="x">a&lt;</mark><mark class="x y">b</mark><mark class="y">c</mark>'
    )


def test_notebooks_get_a_table_and_highlighted_text(kettles):
    assert re.search(r">hinge</td>\s*<td>102</td>", summary_html(kettles))
    text = "<b> lid leaks"
    opinion = Opinion(aspect=Span.of(text, 4, 7), opinion=Span.of(text, 8, 13), polarity="negative")
    html = analyses_html([Analysis("1", text, opinions=(opinion,)), *[Analysis("2", "", skipped="empty")] * 60])
    assert '&lt;b&gt; <mark class="aspect">lid</mark> <mark class="negative">leaks</mark>' in html
    assert "skipped: empty" in html and "The first 50 of 61 reviews" in html


def test_a_quote_has_its_reviews_language(tmp_path):
    run = make_run(tmp_path, [review(said("lid", "-", "とても悪い", aspect="蓋"), language="ja")])
    write_report(run)
    assert '<blockquote dir="auto" lang="ja">' in (run.path / "report.html").read_text(encoding="utf-8")
