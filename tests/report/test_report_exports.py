import csv
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from opinery.errors import OpineryError
from opinery.report import export, sheets, write_report
from tests.summary.runs import make_run, review, said

FORMULAS = ["=SUM(A1:A9)", "+1+1", "-2+3", "@cmd", "\t=1", " =1", "{=1+1}"]


def read(path, encoding="utf-8-sig"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))


def read_sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


@pytest.fixture
def formulas(tmp_path):
    reviews = [review(said("lid", "-", text), before=text, product=text, review_id=text) for text in FORMULAS]
    return make_run(tmp_path, reviews)


def test_summary_csv_has_the_contracts_columns(kettles):
    rows = read(kettles.path / "summary.csv", "utf-8")
    assert list(rows[0])[:8] == ["product", "feature", "reviews", "positive", "negative", "score", "low", "high"]
    assert (rows[0]["product"], rows[0]["feature"], rows[0]["reviews"]) == ("", "kettle", "900")
    assert {row["score"] for row in rows if row["feature"] == "kettle > cord"} == {""}


def test_no_csv_cell_starts_a_formula(formulas):
    write_report(formulas)
    files = [formulas.path / "summary.csv", *export(formulas, "csv", formulas.path)]
    cells = {cell for file in files for row in read(file) for cell in row.values()}
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    assert "'=SUM(A1:A9)" in cells
    assert len(read(formulas.path / "export-opinions.csv")) == len(FORMULAS)


def test_a_workbook_holds_text_unchanged_and_no_formula(formulas):
    [file] = export(formulas, "xlsx", formulas.path)
    found = read_sheets(file)
    assert list(found) == ["summary", "themes", "opinions", "reviews"]
    assert [row[1] for row in found["opinions"][1:]] == FORMULAS
    with zipfile.ZipFile(file) as parts:
        assert not any(b"<f" in parts.read(name) for name in parts.namelist() if "worksheets/" in name)


def test_nothing_is_lost_at_excels_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "ROWS", 4)
    long = "😀" * 20_000 + "end"
    [file] = export(make_run(tmp_path, [review(after=long), *[review(said("lid", "+"))] * 6]), "xlsx", tmp_path)
    found = read_sheets(file)
    assert {name: len(rows) for name, rows in found.items() if name.startswith("opinions")} == {
        "opinions": 4,
        "opinions 2": 4,
    }
    assert len(found["reviews 3"]) == 2
    heading, first, *_ = found["reviews"]
    cells = first[heading.index("text") :]
    assert "".join(cells) == long
    assert max(len(cell.encode("utf-16-le")) for cell in cells) <= 2 * sheets.CELL


def test_an_unknown_kind_is_refused(formulas):
    with pytest.raises(OpineryError, match="xlsx or csv"):
        export(formulas, "pdf", formulas.path)
