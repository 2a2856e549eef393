import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery import OpineryError
from opinery.io.tables import number, read_rows, write_rows

COLUMNS = "term", "kind", "score"
CELL = st.text("ab=+-@'\",;č 良", min_size=1, max_size=6).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELL, CELL, st.sampled_from(["1", "0.5"])), max_size=5))
def test_text_comes_back_as_written_and_is_no_formula(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    write_rows(path, COLUMNS, rows)
    assert list(read_rows(path, COLUMNS)) == list(enumerate(rows, 2))
    cells = [cell for row in csv.reader(path.read_text(encoding="utf-8-sig").splitlines()) for cell in row]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_lines_are_counted_as_an_editor_shows_them(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes("My words\r\n\r\nScore;Term;Kind\r\n-0,5;café;a\r\n;;\r\n\r\n50%;tea;b\r\n".encode("cp1252"))
    rows = [(line, term, number(score, path, line)) for line, (term, _, score) in read_rows(path, COLUMNS)]
    assert rows == [(4, "café", -0.5), (7, "tea", 0.5)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("term,kind\na,b\n", "no header with 'score'"),
        ("term,kind,score\na,b,1\na,b,high\n", "line 3: 'high'"),
        ("term,kind,score\na,b,nan\n", "line 2: 'nan'"),
        ("term,kind,score\na,b,0,5\n", "line 2: broken row"),
    ],
)
def test_a_bad_table_is_named_with_its_line(tmp_path, content, message):
    path = tmp_path / "table.csv"
    path.write_text(content)
    with pytest.raises(OpineryError, match=message):
        [number(cells[2], path, line) for line, cells in read_rows(path, COLUMNS)]
