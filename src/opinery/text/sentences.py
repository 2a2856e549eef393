"""Splits a review into sentences of words, as people really type them."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from sentencex import get_sentence_boundaries

from opinery.text.markup import plain

_MARKS = "\u0300-\u036f\u00ad"
_WORD = re.compile(
    r"https?://\S+"
    r"|\d+(?:[.,]\d+)+"
    # A capital inside a word starts another: exports glue lines together, as in "goodBattery".
    rf"|[^\W_](?:(?!(?<=[a-z]{{3}})[A-Z][a-z]{{2}})[^\W_]|[{_MARKS}]|['’`´](?![sS]\b)(?=[^\W\d_]))*"
    r"|['’`´][sS]\b"
    # A run of one symbol is one word. Joiners, variation selectors and skin tones are not words.
    r"|([^\s\x00-\x1f\u200b-\u200f\ufe0f\ufeff\U0001f3fb-\U0001f3ff])\1*"
)
# Line ends, and sentences glued together: "Great!!!bad battery.works". sentencex finds the rest.
_BREAK = re.compile(
    r"[\r\n]+|(?<=[!?])(?=[^\W_])|(?:(?<=[a-zA-Z]{2}\.)|(?<=\.\.))(?=[^\W\d_]{2}|I )(?!(?:com|net|org|co)\b)"
)
_INNER_STOP = re.compile(r"[.!?。！？].*\w")
_SHOP_TITLE = re.compile(r"\s*(?:one|two|three|four|five) stars?[ \t]*(?:[\r\n]|$)", re.IGNORECASE)
_STRETCHED = re.compile(r"([^\W\d])\1\1+")
_PLAIN_QUOTES = str.maketrans("’‘`´“”", "''''\"\"")
_LONGEST_FORM = 30
# sentencex slows down more than linearly on very long lines, so it gets them in pieces.
_PIECE = re.compile(r".{1,4000}(?:\s|$)|.{4000}")


class Word(NamedTuple):
    """A word or symbol. `form` is tidied for a model to read; `start` and `end` point into the original text."""

    form: str
    start: int
    end: int


def _form(word: str) -> str:
    if word.isascii() and word.isalpha() and len(word) < 4:
        return word.lower() if word.isupper() and word != "I" else word
    if not word[0].isalnum() and word[-1] == word[0]:
        symbol = word[0]
        if unicodedata.category(symbol) == "So":  # The model's vocabulary has no emoji, but it has their names.
            return unicodedata.name(symbol, symbol).lower()
        word = symbol
    elif "://" in word:
        return "link"
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word.translate(_PLAIN_QUOTES))
    return _STRETCHED.sub(r"\1\1", word.lower() if word.isupper() else word)[:_LONGEST_FORM]


def _bounds(text: str, start: int, language: str) -> Iterator[tuple[int, int]]:
    for end in [*(match.end() for match in _BREAK.finditer(text, start)), len(text)]:
        for piece in _PIECE.finditer(text, start, end):
            if _INNER_STOP.search(piece[0][:1000]) or len(piece[0]) > 1000:
                cuts = [piece.start() + found["start_index"] for found in get_sentence_boundaries(language, piece[0])]
                yield from zip([piece.start(), *cuts[1:]], [*cuts[1:], piece.end()], strict=True)
            else:
                yield piece.span()
        start = end


def split(text: str, language: str = "en") -> list[list[Word]]:
    """The sentences of `text`, without markup and without a title that a shop generated ("Five Stars")."""
    shown, origins = plain(text)
    title = _SHOP_TITLE.match(shown)
    sentences = (
        [Word(_form(word[0]), origins[word.start()], origins[word.end()]) for word in _WORD.finditer(shown, start, end)]
        for start, end in _bounds(shown, title.end() if title else 0, language)
    )
    return [sentence for sentence in sentences if sentence]
