"""The same reviews, saved in every ordinary way, read the same."""

import csv
import datetime
import gzip
import io
import json
import subprocess
import sys

import openpyxl
import pandas
import polars
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery.errors import OpineryError
from opinery.io.reviews import ReadOptions, read_reviews
from opinery.records import Review

HEADER = ["id", "product", "title", "review", "rating", "date", "country"]
ROWS = [
    ["007", "Buds", "Great", "Deep bass, and a long battery life; truly.", "4.5", "2024-01-25", "Croatia"],
    ["007", "Buds", "", 'The café’s noise\ngot through, "sadly".', "2", "2024-02-03", "España"],
    ["009", "Cans", "", "", "", "", ""],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [
    Review("007", "Great\n" + ROWS[0][3], "Buds", 4.5, datetime.date(2024, 1, 25), {"country": "Croatia"}),
    Review("007", ROWS[1][3], "Buds", 2, datetime.date(2024, 2, 3), {"country": "España"}),
    Review("009", "", "Cans", skipped="empty"),
]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def as_xlsx(**sheets):
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def typed_frame():
    frame = pandas.DataFrame(RECORDS)
    return frame.assign(rating=pandas.to_numeric(frame.rating), date=pandas.to_datetime(frame.date))


def save(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


SAVED = {
    "clean.csv": as_csv(),
    "semicolons.csv": as_csv(delimiter=";"),
    "pipes.CSV": as_csv(delimiter="|", quoting=csv.QUOTE_ALL),
    "tabs.tsv": as_csv(delimiter="\t"),
    "old-mac.csv": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "spaced.csv": as_csv(delimiter="|", quoting=csv.QUOTE_ALL).replace("|", ", "),
    "bom.csv": as_csv().encode("utf-8-sig"),
    "windows.csv": as_csv().encode("cp1252"),
    "excel-unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "title.csv": "Customer reviews\n\nExported,2024-03-01\n" + as_csv(),
    "padded-title.csv": "Reviews,,,,,,\n,,,,,,\n" + as_csv(),
    "sep-line.csv": "sep=;\n" + as_csv(delimiter=";"),
    "empty-rows.csv": as_csv([HEADER, ROWS[0], [], [""] * 7, [" "], *ROWS[1:], [""] * 7]),
    "trailing-separator.csv": as_csv([HEADER, *([*row, ""] for row in ROWS)]),
    "short-rows.csv": as_csv([HEADER, *ROWS[:2], ROWS[2][:2]]),
    "joined.csv": as_csv([HEADER, ROWS[0]]) + "\ufeff" + as_csv([HEADER, *ROWS[1:]]),
    "reversed.csv": as_csv(row[::-1] for row in (HEADER, *ROWS)),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS, indent=2),
    "objects.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped.json": json.dumps({"count": 3, "reviews": RECORDS}),
    "columns.json": json.dumps({name: [record[name] for record in RECORDS] for name in HEADER}),
    "pandas.json": typed_frame().to_json(date_format="iso"),
    "typed.parquet": typed_frame().to_parquet(),
    "book.xlsx": as_xlsx(Notes=[["Made by us"]], Data=[["Reviews"], [], HEADER, ROWS[0], [], *ROWS[1:]], Blank=[]),
    "typed.xlsx": as_xlsx(Data=[HEADER, [*ROWS[0][:4], 4.5, datetime.datetime(2024, 1, 25, 9), "Croatia"], *ROWS[1:]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_reads_the_same_from_a_file_and_from_stdin(tmp_path, monkeypatch, name):
    path = save(tmp_path, name, SAVED[name])
    assert list(read_reviews([path])) == EXPECTED
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    table = read_reviews(["-"])
    assert (list(table), list(table), table.rows) == (EXPECTED, EXPECTED, 3)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.set_index("id"),
        lambda frame: frame.assign(rating=[4.5, "2 stars", pandas.NA]),
        polars.from_pandas,
        lambda frame: polars.from_pandas(frame).lazy(),
        pyarrow.Table.from_pandas,
    ],
)
def test_tables_in_memory(convert):
    assert list(read_reviews([convert(typed_frame())])) == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Hrana je odlična, a ćevapi još bolji. Dostava je bila brža nego inače.", "cp1250"),
        ("音質がとても良いです。バッテリーも長持ちします。", "cp932"),
        ("The café’s “crème brûlée” was £5", "cp1252"),
        ("Lovely 😀", "utf-8"),
    ],
)
def test_the_encoding_is_found_even_after_a_long_stretch_of_ascii(tmp_path, text, encoding):
    path = save(tmp_path, "a.txt", (("It works well. " * 40 + "\n") * 800 + (text + "\n") * 20).encode(encoding))
    assert list(read_reviews([path]))[-1].text == text


def test_a_given_encoding_is_used(tmp_path):
    path = save(tmp_path, "a.txt", "Хороший звук".encode("cp1251"))
    assert [review.text for review in read_reviews([path], ReadOptions(encoding="cp1251"))] == ["Хороший звук"]


def test_in_plain_text_every_line_is_a_review(tmp_path):
    lines = ["Review", '"Good, cheap', "", "Bad, dear\u2028and\x0cloud", " Fine, really "]
    reviews = list(read_reviews([save(tmp_path, "a.txt", "\r\n".join(lines) + "\r\n")]))
    assert [(review.id, review.text) for review in reviews] == list(zip("12345", lines, strict=True))
    assert [review.skipped for review in reviews] == [None, None, "empty", None, None]


def test_several_files_are_numbered_on_and_have_their_own_columns(tmp_path):
    first, second = save(tmp_path, "a.txt", "Good\nBad\n"), save(tmp_path, "b.csv", "Stars,Body\n4,Nice one\n")
    table = read_reviews([first, save(tmp_path, "none.csv", "text,rating\n"), str(second)])
    assert list(table) == [Review("1", "Good"), Review("2", "Bad"), Review("3", "Nice one", rating=4)]
    assert f"{second}: columns: text = 'Body', rating = 'Stars'" in table.notes


def test_the_output_of_extract_is_readable(tmp_path):
    opinions = [{"aspect": {"text": "bass", "start": 5, "end": 9}, "polarity": "positive"}]
    lines = [{"id": "7", "text": "Good bass \ud83d", "language": "en", "opinions": opinions}, {"id": 8, "text": ""}]
    assert list(read_reviews([save(tmp_path, "a.jsonl", "\n".join(map(json.dumps, lines)))])) == [
        Review("7", "Good bass \ufffd", extra={"language": "en"}),
        Review("8", "", skipped="empty"),
    ]


def test_a_json_array_larger_than_the_buffer(tmp_path):
    texts = [f"Review {number} ] , [ " * (number % 50 + 1) for number in range(600)]
    assert [review.text for review in read_reviews([save(tmp_path, "a.json", json.dumps(texts))])] == texts


def test_two_sheets_of_reviews_need_the_flag(tmp_path):
    path = save(tmp_path, "a.xlsx", as_xlsx(May=[["text"], ["Good"]], June=[["text"], ["Bad"]]))
    with pytest.raises(OpineryError, match=r"'May', 'June'.*--sheet"):
        read_reviews([path])
    assert [review.text for review in read_reviews([path], ReadOptions(sheet="june"))] == ["Bad"]


def test_the_table_outlives_its_file(tmp_path):
    path = save(tmp_path, "a.csv", as_csv())
    table = read_reviews([path])
    path.unlink()
    assert list(zip(table, table, strict=True)) == list(zip(EXPECTED, EXPECTED, strict=True))


REFUSED = {
    "missing.csv": (None, "no such file"),
    "empty.csv": ("", "no reviews"),
    "blank.csv": ("\n\n", "no reviews"),
    "ratings.csv": ("rating\n4\n", "no column of review text"),
    "header.csv": ("id,text\n", "no reviews"),
    "cut.json": ('[\n{"text": "Good"},\n{"text": "Ba', "not valid JSON at line 3"),
    "open.json": ('[{"text": "Good"},', "not valid JSON"),
    "deep.json": ("[" * 100_000, "nested too deeply"),
    "numbers.json": ("[1, 2]", "one JSON object for each review"),
    "cut.csv.gz": (SAVED["packed.csv.gz"][:-20], "incomplete gzip"),
    "cut.parquet": (SAVED["typed.parquet"][:-20], "incomplete Parquet"),
    "cut.xlsx": (SAVED["book.xlsx"][:-200], "workbook"),
    "image.csv": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    "page.xls": ("<html><table></table></html>", "HTML"),
    "mixed.txt": ("Café good\n".encode() * 50_000 + b"Caf\xe9 bad\n", "not valid utf-8 after .*Caf.*--encoding"),
    "line.txt": ("a" * 16_000_001, "line 1 is over 16,000,000 characters"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_is_one_line_with_the_file_and_the_cause(tmp_path, name):
    content, cause = REFUSED[name]
    with pytest.raises(OpineryError, match=f"{name}: .*{cause}") as raised:
        read_reviews([tmp_path / name if content is None else save(tmp_path, name, content)])
    assert "\n" not in str(raised.value)


def test_a_small_csv_loads_no_heavy_library(tmp_path):
    code = "import sys, opinery.io.reviews as r; list(r.read_reviews(sys.argv[1:])); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code, save(tmp_path, "a.csv", as_csv())], capture_output=True, text=True
    )
    assert "opinery.records" in run.stdout.split()
    assert not {"pandas", "pyarrow", "duckdb", "numpy"} & set(run.stdout.split())


PIECES = st.sampled_from([*'ab 5,;|\t"\\\n\r', "\r\n", "é", "😀", "review", '","'])


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.lists(PIECES, max_size=12).map("".join), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_any_texts_come_back_as_written(tmp_path_factory, texts, separator):
    rows = [[f"0{number}", text, "4"] for number, text in enumerate(texts)]
    folder = tmp_path_factory.getbasetemp()
    paths = [
        save(folder, "any.csv", as_csv([["id", "text", "stars"], *rows], delimiter=separator)),
        save(folder, "any.json", json.dumps([{"id": row[0], "text": row[1], "stars": 4} for row in rows])),
    ]
    table = read_reviews(paths, ReadOptions(text="text"))
    assert [[review.id, review.text, f"{review.rating:g}"] for review in table] == rows * 2
    assert table.rows == 2 * len(texts)
