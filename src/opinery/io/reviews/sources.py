"""Tell a source's format, and hand it to the reader for that format."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from opinery.errors import OpineryError
from opinery.io.reviews import files, frames, json_rows
from opinery.io.reviews.delimited import find_layout, read_delimited
from opinery.io.reviews.grid import Grid
from opinery.io.reviews.header import HEAD_ROWS
from opinery.io.reviews.options import ReadOptions

Source: TypeAlias = str | Path | Any  # A path, "-" for standard input, or a pandas, Polars or Arrow table.

_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{|"|\]\s*$))')
_MARKUP_START = re.compile(r"\s*(?:<\?xml|<!doctype|<html|<table|\{\\rtf)", re.IGNORECASE)
_PEEK = 4096


def name_of(source: Source) -> str:
    if not isinstance(source, str | os.PathLike):
        return "the table"
    return "standard input" if source == "-" else os.fspath(source)


@contextmanager
def open_grid(source: Source, options: ReadOptions) -> Iterator[Grid]:
    """The source's rows, to be read inside the block. Whatever goes wrong with the file is an OpineryError."""
    if not isinstance(source, str | os.PathLike):
        yield frames.read_frame(source)
        return
    try:
        with files.open_bytes(source if isinstance(source, str) else Path(source)) as file:
            if files.starts_with(file, b"PAR1"):
                yield frames.read_parquet(file)
            elif files.starts_with(file, b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
                from opinery.io.reviews.workbook import read_workbook

                yield read_workbook(file, options)
            else:
                suffix = Path(os.fspath(source).lower().removesuffix(".gz")).suffix
                with files.open_text(file, options.encoding) as text:
                    yield _read_text(text, suffix, options)
    except FileNotFoundError:
        raise OpineryError("there is no such file; check the path") from None
    except IsADirectoryError:
        raise OpineryError(f"it is a folder; name the files in it, such as {Path(source) / '*.csv'}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise OpineryError("it is a damaged or incomplete gzip file; download or pack it again") from None
    except RecursionError:
        raise OpineryError("its JSON is nested too deeply; save the reviews as flat objects") from None
    except OSError as error:
        cause = " ".join(str(error.strerror or error).split())
        raise OpineryError(f"it cannot be read ({cause}); check the file and its permissions") from None


def _read_text(text: TextIO, suffix: str, options: ReadOptions) -> Grid:
    origin = text.tell()
    start = text.read(_PEEK)
    text.seek(origin)
    if _MARKUP_START.match(start):
        raise OpineryError("it is an HTML, XML or RTF document; save the reviews as CSV, xlsx or plain text")
    is_table = suffix in (".csv", ".tsv")
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(start):
        return _read_json(text, start, suffix)
    lines = files.lines_of(text)
    head = list(islice(lines, HEAD_ROWS))
    layout = find_layout(head, options)
    # A lone column name heads a table, except in a .txt file, where every line is a review.
    has_header = layout.header.names_text and (bool(options.text) or (layout.header.start == 1 and suffix != ".txt"))
    if is_table or layout.is_evident or has_header:
        return read_delimited(chain(head, lines), layout)
    return Grid(["text"], (([line.rstrip("\r\n")], None) for line in chain(head, lines)))


def _read_json(text: TextIO, start: str, suffix: str) -> Grid:
    if not start.lstrip().startswith("["):
        origin = text.tell()
        head = [text.readline(files.MAX_RECORD) for _ in range(5)]
        text.seek(origin)
        # An indented object belongs to a larger document, and so do the lines under a lone brace.
        has_objects = any(line.startswith("{") and json_rows.is_json_line(line) for line in head)
        if start.split("\n", 1)[0].strip() != "{" and (has_objects or suffix in (".jsonl", ".ndjson")):
            return json_rows.read_json_lines(files.lines_of(text))
    return json_rows.read_json_document(text)
