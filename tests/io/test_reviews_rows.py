"""A broken row costs only itself."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery.errors import OpineryError
from opinery.io.reviews import read_reviews


def read(folder, content, name="rows.csv"):
    (folder / name).write_bytes(content.encode())
    return read_reviews([folder / name])


def outcomes(table):
    return [(review.id, review.skipped or review.text) for review in table]


FAULTS = {
    "{},Good, but loud,4": "broken row: too many cells",
    "{},Good, but loud,": "broken row: too many cells",
    "{},4": "broken row: too few cells",
    '{},"Good, but loud,4': "broken row: stray quote",
    '{},"Good but loud,4': '"Good but loud',
    '{},Loud at 12",4': 'Loud at 12"',
    '{},"Great" they said,4': '"Great" they said',
    '{},"They said "wow", I did not",4': "broken row: stray quote",
    '{},"They said "wow" to me, twice",4': 'They said "wow" to me, twice',
    '{},"They said \\"wow\\", twice",4': 'They said "wow", twice',
    '{},"They said "wow"\nand left, fast",4': 'They said "wow"\nand left, fast',
    '{}, "Good, but loud", 4': "Good, but loud",
    "{},No rating": "No rating",
}
SOUND = {"{},Fine,5": "Fine", '{},"Fine, really",5': "Fine, really", '{},"Two,\nlines, here",5': "Two,\nlines, here"}


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from([*FAULTS, *SOUND]), min_size=1, max_size=6))
def test_each_row_comes_out_once_whatever_its_neighbours(tmp_path_factory, middle):
    rows = [*SOUND, *SOUND, *middle, *SOUND]
    content = "id,text,rating\n" + "".join(row.format(number) + "\n" for number, row in enumerate(rows, 101))
    table = read(tmp_path_factory.getbasetemp(), content)
    assert table.rows == len(rows)
    for number, (row, (found_id, found)) in enumerate(zip(rows, outcomes(table), strict=True), 101):
        assert found_id == str(number)
        assert found == (FAULTS | SOUND)[row]


def test_the_note_says_where_the_first_broken_row_is(tmp_path):
    table = read(tmp_path, 'text,rating\n"Two\nlines",5\nGood, but loud,4\nBad, and dear,1\nFine,3\n')
    assert "rows skipped: 2 (broken row: too many cells; see line 4)" in table.notes
    assert [review.id for review in table] == ["1", "2", "3", "4"]


def test_quotes_in_an_unquoted_tsv_are_part_of_the_text(tmp_path):
    table = read(tmp_path, 'id\ttext\na\t"Great sound\nb\tFine\nc\tToo short at 12"\n', "rows.tsv")
    assert outcomes(table) == [("a", '"Great sound'), ("b", "Fine"), ("c", 'Too short at 12"')]


def test_a_quoted_review_whose_lines_have_commas_stays_whole(tmp_path):
    table = read(tmp_path, 'id,text\n1,Fine\n2,"Paid\n1,000 rupees"\n3,"Pros\n1,bass\n2,fit"\n')
    assert outcomes(table) == [("1", "Fine"), ("2", "Paid\n1,000 rupees"), ("3", "Pros\n1,bass\n2,fit")]


def test_in_a_single_column_commas_are_text_and_an_empty_cell_is_a_review(tmp_path):
    table = read(tmp_path, 'Review\nGood, cheap\n\n"Bad,\ndear"\n""\nLoud, fun\n')
    assert outcomes(table) == [("1", "Good, cheap"), ("2", "Bad,\ndear"), ("3", "empty"), ("4", "Loud, fun")]


@pytest.mark.parametrize(
    "content", ["Good sound, bad fit\nIt broke in a week\n", '5,"Good sound, bad fit"\n1,It broke in a week\n']
)
def test_without_a_header_the_first_row_is_kept(tmp_path, content):
    assert outcomes(read(tmp_path, content)) == [("1", "Good sound, bad fit"), ("2", "It broke in a week")]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "Good sound here,pos\nBad fit for me,neg\n", ["Good sound here", "Bad fit for me"]),
        ("a.csv", "Good sound\nBad fit\nFeedback\n", ["Good sound", "Bad fit", "Feedback"]),
        ("a.csv", "Reviews, March 2024\nreview\nGood sound\n", ["Good sound"]),
        ("a.txt", "Fine, comment\nNice, cheap\n", ["Fine, comment", "Nice, cheap"]),
        ("a.csv", "Source: shop\nExported: today\nreview\nGood sound\n", ["Good sound"]),
        ("a.txt", "\n", [""]),
        ("a.json", '{"message": "ok", "data": [{"body": "Good"}, {"body": "Bad"}]}', ["Good", "Bad"]),
        ("a.jsonl", '{"body": "Good", "comments": ["Yes"]}\n{"body": null, "comments": ["No"]}', ["Good", ""]),
    ],
)
def test_lookalikes_of_a_header_or_a_wrapper_lose_no_row(tmp_path, name, content, texts):
    assert [review.text for review in read(tmp_path, content, name)] == texts


def test_a_broken_json_line_costs_one_row(tmp_path):
    table = read(tmp_path, '{"text": "Cut\n{"text": "Good"}\n[1]\n{"text": "Bad", "id": "x"}\n', "rows.jsonl")
    broken = "broken row: not a JSON object"
    assert outcomes(table) == [("1", broken), ("2", "Good"), ("3", broken), ("x", "Bad")]


def test_a_totals_row_is_no_review_and_does_not_set_the_scale(tmp_path):
    table = read(tmp_path, "text,rating\nGood,5\nFine,4\nTotal,9\n")
    assert (outcomes(table), table.rating_scale) == ([("1", "Good"), ("2", "Fine"), ("3", "totals row")], 5)


def test_a_review_is_read_up_to_a_megabyte(tmp_path):
    longest = "é" * (1 << 19)
    table = read(tmp_path, f'id,text\n1,"{longest}"\n2,"{longest}!"\n3,Good\n')
    assert outcomes(table) == [("1", longest), ("2", "over 1 MB"), ("3", "Good")]


def test_a_file_of_only_broken_rows_is_refused(tmp_path):
    with pytest.raises(OpineryError, match=r"too many cells; see line 2.*double quotes"):
        read(tmp_path, "id,text\n1,Good, but loud\n2,Bad, and dear\n")
