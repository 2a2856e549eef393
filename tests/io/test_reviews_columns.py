"""Columns are found by their names and cells; ratings and dates by their whole column."""

import csv
from datetime import date

import pytest

from opinery.errors import OpineryError
from opinery.io.reviews import ReadOptions, read_reviews

PROSE = "The sound is clear and the battery lasts all day"
CELLS = {"text": PROSE, "title": "Nice", "id": "r1", "product": "Buds", "rating": "4", "date": "2024-01-25"}


@pytest.fixture
def read(tmp_path):
    """Read tables given as {column: cells}, each saved as a CSV file."""

    def read(*tables, details=True, **options):
        paths = [tmp_path / f"{number}.csv" for number in range(len(tables))]
        for path, columns in zip(paths, tables, strict=True):
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return read_reviews(paths, ReadOptions(**options), details=details)

    return read


def beside_text(name, cells):
    return {"text": [PROSE] * len(cells), name: cells}


# Each export's columns, with "=role" after those to be chosen and "~role" after those that only look the part.
EXPORTS = {
    "Amazon 2014": "reviewerID asin=product reviewerName reviewText=text overall=rating summary=title"
    " reviewTime~date unixReviewTime=date",
    "Amazon TSV": "customer_id review_id=id product_id product_title=product star_rating=rating"
    " review_headline=title review_body=text review_date=date",
    "Alexa": "rating=rating date=date variation verified_reviews=text feedback~rating",
    "Google Play": "reviewId=id userName content=text score=rating thumbsUpCount~rating at=date replyContent~text"
    " repliedAt~date appId=product",
    "App Store": "date=date review=text rating=rating isEdited userName title=title developerResponse~text",
    "Yelp": "review_id=id user_id business_id=product stars=rating useful~rating text=text date=date",
    "TripAdvisor": "id=id travelDate~date publishedDate=date rating=rating title=title text=text hotel_name=product",
    "Trustpilot": "Review_Id=id Review_Created_(UTC)=date Review_Username Review_Title=title Review_Content=text"
    " Review_Stars=rating Company_Response~text",
    "Booking": "Review_Date=date Average_Score~rating Hotel_Name=product Negative_Review=cons Positive_Review=pros"
    " Reviewer_Score=rating",
    "Croatian": "Proizvod=product Komentar=text Ocjena=rating Datum=date",
    "Japanese": "商品名=product 本文=text 評価=rating 投稿日=date",
}


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("spell", [str, str.upper, lambda name: name.replace("_", " ")])
def test_the_columns_of_common_exports(read, export, spell):
    columns, expected = {}, {}
    for entry in EXPORTS[export].split():
        name, _, role = entry.replace("~", "=").partition("=")
        columns[spell(name) + " "] = [CELLS.get(role, PROSE if role else "x")] * 2
        if "=" in entry:
            expected[role] = spell(name)
    assert read(columns).columns == expected


def test_cells_decide_where_names_do_not(read):
    assert read({"VerifiedReview": ["TRUE"], "Review": ["4"], "What they said": [PROSE]}).columns == {
        "text": "What they said"
    }


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"text": [PROSE], "comment": [PROSE]}, "'text', 'comment' could each be.*--text"),
        ({"text": [PROSE], "Text": [PROSE]}, r"'text', 'Text \(2\)' could each be"),
        ({"q1": [PROSE], "q2": [PROSE], "n": ["1"]}, "'q1', 'q2' could each be"),
        ({"feedback": ["positive"], "why": [PROSE]}, "'feedback', 'why' could each be"),
        ({"id": ["1"], "price": ["9"]}, "no column of review text found among 'id', 'price'.*--text"),
    ],
)
def test_doubt_about_the_text_stops_the_run(read, columns, message):
    with pytest.raises(OpineryError, match=message):
        read(columns)


def test_flags_choose_columns_and_an_empty_name_chooses_none(read):
    columns = {"text": ["a b"], "My Words": ["c d"], "title": ["e"], "Shop": ["f"]}
    assert read(columns, text="my_words", title="", product="SHOP").columns == {"text": "My Words", "product": "Shop"}
    with pytest.raises(OpineryError, match="no column 'stars'; give --rating one of 'text', 'My Words'"):
        read(columns, rating="stars")


def test_pros_and_cons_become_lines_without_their_placeholders(read):
    table = read(
        {"title": ["Fine", "", ""], "pros": ["Pool", "No Positive", "-"], "cons": ["No Negative", "騒音", "N/A"]}
    )
    assert [(review.text, review.skipped) for review in table] == [
        ("Fine\nPros: Pool", None),
        ("Cons: 騒音", None),
        ("", "empty"),
    ]


def test_extra_holds_short_cells_that_identify_nobody(read):
    private = ["name", "Reviewer", "userName", "user_id", "E-mail", "Customer Phone", "IP address", "author.uri"]
    public = {"Reviewer_Nationality": "Irish", "Customer type": "Business", "Phone model": "X2", "voicemail": "on"}
    other = {"text": PROSE, "misc": "ana@example.org", "long": "x" * 101, "Unnamed: 0": "0"}
    cells = dict.fromkeys(private, "Ana") | public | other
    assert next(iter(read({name: [cell] for name, cell in cells.items()}))).extra == public


def test_spellings_of_one_product_are_merged(read):
    table = read(beside_text("product", ["café ", "Café", "Cafe\u0301", "Café 2"]))
    assert [review.product for review in table] == ["Café", "Café", "Café", "Café 2"]


def test_without_details_other_columns_cause_no_error(read):
    table = read(beside_text("date", ["01/02/2024"]), details=False, rating="missing")
    assert [(review.text, review.date, review.extra) for review in table] == [(PROSE, None, {})]


@pytest.mark.parametrize(
    ("cells", "scale", "ratings"),
    [
        (["4,5", "4.0 out of 5 stars", "３", "★★☆☆☆", "One star", "5 - Great"], 5, [4.5, 4, 3, 2, 1, 5]),
        (["8/10", "2/10", "4/5", "3"], 10, [8, 2, 8, 3]),
        (["1", "9.6", "4"], 10, [1, 9.6, 4]),
        (["85", "60", "40%", "7"], 100, [85, 60, 40, 7]),
        (["50", "bubble_30"], 50, [50, 30]),
        (["4", "5", "3", "1", "55", "-1", "Like", "n/a"], 5, [4, 5, 3, 1, None, None, None, None]),
        (["4"] * 99 + ["6"], 5, [4] * 99 + [None]),
    ],
)
def test_ratings_and_their_scale(read, cells, scale, ratings):
    table = read(beside_text("rating", cells))
    assert (table.rating_scale, [review.rating for review in table]) == (scale, ratings)


def test_the_scale_can_be_given_by_flag_or_header_and_is_asked_for_when_in_doubt(read):
    assert [review.rating for review in read(beside_text("rating", ["3", "4/5"]), rating_scale=10)] == [3, 8]
    assert read(beside_text("Rating (1-10)", ["3"])).rating_scale == 10
    with pytest.raises(OpineryError, match=r"highest is 6.*--rating-scale"):
        read(beside_text("rating", ["4"] * 19 + ["6"]))
    with pytest.raises(OpineryError, match="a scale of 5 is too small"):
        read(beside_text("rating", ["8", "9"]), rating_scale=5)


def test_files_on_different_scales_are_brought_to_one(read):
    out_of_ten = beside_text("rating", ["9"])
    assert [review.rating for review in read(beside_text("rating", ["4"] * 30), out_of_ten)] == [8] * 30 + [9]
    with pytest.raises(OpineryError, match="could be out of 5, or out of 10"):
        read(beside_text("rating", ["4"]), out_of_ten)


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-05T23:30:00-05:00", "2024/3/5 9:00", "20240305", "2024年3月5日", "5. 3. 2024.", "05-Mar-24"),
        *("5th of March, 2024", "Reviewed in India on March 5, 2024", "Tue Mar 05 10:00:00 +0000 2024"),
        *("5. ožujka 2024.", "45356", "1709640000", "1709640000000", "2024-03-05 10:00:00.123+00:00"),
    ],
)
def test_spellings_of_a_date(read, cell):
    assert [review.date for review in read(beside_text("date", [cell]))] == [date(2024, 3, 5)]


def test_one_telling_date_decides_the_whole_column_and_its_sister_files(read):
    vague = beside_text("date", ["1/2/2024"])
    assert [review.date.month for review in read(beside_text("date", ["1/2/24", "1/13/24 3:00 PM"]))] == [1, 1]
    assert [review.date.month for review in read(vague, beside_text("date", ["13-01-2024"]))] == [2, 1]
    assert [review.date.month for review in read(vague, day_first=True)] == [2]


@pytest.mark.parametrize(
    ("cells", "day_first", "message"),
    [
        (["01/02/2024"], None, "'01/02/2024', could be day or month first; pass --day-first or --month-first"),
        (["13/02/2024", "02/13/2024"], None, "mix two orders"),
        (["02/13/2024"], True, "has the month first; drop --day-first"),
    ],
)
def test_an_unclear_date_order_stops_the_run(read, cells, day_first, message):
    with pytest.raises(OpineryError, match=message):
        read(beside_text("date", cells), day_first=day_first)


def test_an_unreadable_cell_costs_only_itself_and_is_counted(read):
    table = read({"text": ["a b", "c d"], "stars": ["Like", "4"], "date": ["2024-01-25", "2024-02-31"]})
    assert [(review.rating, review.date) for review in table] == [(None, date(2024, 1, 25)), (4, None)]
    assert table.notes == [
        "columns: text = 'text', rating = 'stars', date = 'date'",
        "ratings are out of 5",
        "unreadable rating cells, left empty: 1 (such as 'Like')",
        "unreadable date cells, left empty: 1 (such as '2024-02-31')",
    ]
