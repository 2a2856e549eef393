"""Open a file, a pipe or a gzip archive as bytes that can be rewound, and those as text."""

import gzip
import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from opinery.errors import OpineryError

MAX_RECORD = 16_000_000  # Characters in one line, cell or JSON value. It bounds the memory that reading takes.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1250", "cp932")
_STEP = 1024
_WINDOW = 200_000


@contextmanager
def open_bytes(path: str | Path) -> Iterator[BinaryIO]:
    """The unpacked content of `path`, or of standard input for "-"."""
    with ExitStack() as stack:
        file = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).expanduser().open("rb"))
        if path == "-" or not file.seekable():
            copy = cast(BinaryIO, stack.enter_context(tempfile.TemporaryFile()))
            shutil.copyfileobj(file, copy)
            file = copy
        if starts_with(file, b"\x1f\x8b"):
            file = cast(BinaryIO, stack.enter_context(gzip.GzipFile(fileobj=file, mode="rb")))
        yield file


def starts_with(file: BinaryIO, *signatures: bytes) -> bool:
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    return start.startswith(signatures)


@contextmanager
def open_text(file: BinaryIO, encoding: str | None) -> Iterator[TextIO]:
    """The file's text after any byte-order mark, with its line ends as they are."""
    encoding = encoding or _encoding_of(file)
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding, newline="")
    except LookupError:
        raise OpineryError(f"there is no encoding {encoding!r}; give --encoding one such as utf-8 or cp1252") from None
    try:
        with text:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
    except UnicodeError as error:
        near = ""
        if isinstance(error, UnicodeDecodeError):
            near = f" after {error.object[: error.start][-30:].decode(encoding, 'ignore')!r}"
        raise OpineryError(f"it is not valid {encoding}{near}; save it as UTF-8, or pass --encoding") from None


def lines_of(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD), ""), 1):
        if len(line) == MAX_RECORD:
            raise OpineryError(f"line {number} is over {MAX_RECORD:,} characters long; put each review on its own line")
        yield line


def _encoding_of(file: BinaryIO) -> str:
    import chardet

    # ASCII is the same in every candidate, so show the detector the first stretch that holds anything else.
    window = b""
    while window.isascii() and (block := file.read(_STEP)):
        window = window[-_STEP:] + block
    found = chardet.detect(
        window + file.read(_WINDOW + 1),
        max_bytes=len(window) + _WINDOW,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise OpineryError("it is not text in a known encoding; save it as CSV in UTF-8, or pass --encoding")
    return found["encoding"]
