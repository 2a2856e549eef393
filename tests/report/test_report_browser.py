"""The page, driven in headless Chromium."""

import pyarrow.parquet as pq
from playwright.sync_api import expect

from opinery.report import write_report
from tests.summary.runs import make_run, review, said

HOSTILE = "</script><img src=x onerror=alert(1)><script>alert(2)</script>\"'{{7*7}}"


def tree_counts(page):
    """{feature number: [complaints, praise]}, as shown."""
    script = """rows => rows.map(row => [
        row.dataset.feature, [...row.querySelectorAll(".left, .right")].map(side => side.textContent)
    ])"""
    rows = page.eval_on_selector_all("[data-feature]", script)
    return {int(number): [int(side.replace(",", "")) for side in sides] for number, sides in rows}


def summed(run, product=None):
    products = pq.read_table(run.path / "reviews.parquet")["product"].to_pylist()
    opinions = [
        one
        for one in pq.read_table(run.path / "opinions.parquet").to_pylist()
        if product in (None, products[one["row"]])
    ]
    totals = {}
    for number, path in list(enumerate(run.taxonomy.features))[1:]:
        if under := [one for one in opinions if f"{one['feature']} > ".startswith(f"{path} > ")]:
            totals[number] = [
                len({one["row"] for one in under if one["polarity"] == side}) for side in ("negative", "positive")
            ]
    return totals


def choose(page, name):
    value = page.locator("option", has_text=name).get_attribute("value")
    page.select_option("#filter", value)
    expect(page.locator("main")).to_have_attribute("data-view", value)


def test_totals_equal_sums_over_the_opinions_with_and_without_the_filter(visit, kettles):
    page = visit(kettles)
    assert tree_counts(page) == summed(kettles)
    expect(page.locator("[data-total=opinions]")).to_have_text(
        f"{pq.read_metadata(kettles.path / 'opinions.parquet').num_rows:,}"
    )
    choose(page, "Acme")
    assert tree_counts(page) == summed(kettles, "Acme")
    choose(page, "All reviews")
    assert tree_counts(page) == summed(kettles)


def test_the_first_screen_answers_the_three_questions(visit, kettles):
    page = visit(kettles)
    for card, first in (("#fix", "Lid"), ("#most-positive", "Handle"), ("#most-negative", "Handle")):
        expect(page.locator(f"{card} li").first).to_contain_text(first)
        expect(page.locator(card)).to_be_in_viewport(ratio=1)


def test_every_count_has_quotes(visit, kettles):
    page = visit(kettles)
    script = """async () => {
        const missing = [];
        for (const button of document.querySelectorAll("[data-q]")) {
            await showQuotes(button);
            if (!dialog.querySelector("mark")) missing.push(button.outerHTML);
            dialog.close();
        }
        return [document.querySelectorAll("[data-q]").length > 10, missing];
    }"""
    for name in ("All reviews", "Brio", "Kenya"):
        choose(page, name)
        assert page.evaluate(script) == [True, []]


def test_the_keyboard_leads_from_the_tree_to_a_full_review_and_back(visit, kettles):
    page = visit(kettles)
    hinge = page.locator("[data-feature='2']")
    expect(hinge).to_be_hidden()
    page.locator("[data-feature='1'] .toggle").press("Enter")
    expect(hinge).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    quote = page.locator("dialog .quote").first
    expect(quote.locator("mark.negative")).to_contain_text("leaking")
    assert "The handle" not in quote.inner_text()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "The handle" in quote.inner_text()
    page.keyboard.press("Escape")
    expect(page.locator("[data-feature='1'] [data-q='1negative']")).to_be_focused()


def test_the_comparison_sorts_and_leads_to_a_product(visit, kettles):
    page = visit(kettles)
    table = page.locator("#compare-0")
    for _ in range(2):
        table.get_by_role("button", name="Handle").click()
    expect(table.locator("tbody tr").first.locator(".worse")).to_contain_text("▼")
    table.locator(".worse button").click()
    expect(page.locator("dialog figcaption").first).to_contain_text("Acme")
    page.keyboard.press("Escape")
    table.locator(".visit").first.click()
    expect(page.locator("h1")).to_contain_text("Acme")


def test_it_fits_a_phone_and_prints_the_whole_tree(visit, kettles):
    page = visit(kettles)
    page.emulate_media(media="print")
    expect(page.locator("[data-feature='2']")).to_be_visible()
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 360, "height": 700})
    page.click("#expand")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_users_text_stays_text(visit, tmp_path):
    name = "<script>alert(3)</script>"
    opinion = said(name, "-", "<svg onload=alert(4)>")
    reviews = [
        review(opinion, before=f"😀 {HOSTILE} ", after=str(n), product=HOSTILE + "ab"[n % 2], review_id=HOSTILE)
        for n in range(4)
    ]
    run = make_run(tmp_path, [*reviews, review(skipped=HOSTILE)], f"name: kettle\nfeatures: ['{name}']")
    write_report(run)
    page = visit(run)
    expect(page.locator("#fix h3")).to_have_text(name)
    page.locator(".visit").first.click()
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    page.locator("#fix [data-q]").first.click()
    expect(page.locator("dialog mark.negative").first).to_have_text(opinion["opinion"])
    assert page.locator("img, svg, main script, dialog script").count() == 0


def test_a_thousand_products_all_fit(visit, tmp_path):
    reviews = [review(said("lid", "+-"[n % 3 > 0]), after=str(n), product=f"Model {n % 1000:03}") for n in range(2000)]
    run = make_run(tmp_path, reviews)
    write_report(run)
    assert (run.path / "report.html").stat().st_size < 5_000_000
    page = visit(run)
    choose(page, "Model 999")
    assert tree_counts(page) == summed(run, "Model 999")
    page.locator("[data-feature='1'] [data-q]").first.click()
    expect(page.locator("dialog figcaption")).to_contain_text("Model 999")
