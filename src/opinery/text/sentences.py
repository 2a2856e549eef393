"""Splits a review into sentences of words, as people really type them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sentencex import get_sentence_boundaries

from opinery.text import croatian, japanese
from opinery.text.markup import plain

_MARKS = "\u0300-\u036f\u00ad"
_WORD = re.compile(
    r"https?://\S+"
    r"|\d+(?:[.,]\d+)+"
    # A capital inside a word starts another: exports glue lines together, as in "goodBattery".
    rf"|[^\W_](?:[a-z]+|(?!(?<=[a-z]{{3}})[A-Z][a-z]{{2}})[^\W_]|[{_MARKS}]|['’`´](?![sS]\b)(?=[^\W\d_]))*"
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
_PLAIN_MARKS = str.maketrans("’‘`´“”。、", "''''\"\".,")
_LINE = re.compile(r"[^\r\n]+")
_LONGEST_FORM = 30
# sentencex slows down more than linearly on very long lines, so it gets them in pieces.
_PIECE = re.compile(r".{1,4000}(?:\s|$)|.{4000}")


class Word(NamedTuple):
    """A word or symbol. `form` is tidied for a model to read; `start` and `end` point into the original text."""

    form: str
    start: int
    end: int


@lru_cache(20_000)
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
        word = unicodedata.normalize("NFKC", word.translate(_PLAIN_MARKS))
    return _STRETCHED.sub(r"\1\1", word.lower() if word.isupper() else word)[:_LONGEST_FORM]


def _bounds(text: str, start: int, stop: int, language: str) -> Iterator[tuple[int, int]]:
    for end in [*(match.end() for match in _BREAK.finditer(text, start, stop)), stop]:
        for piece in _PIECE.finditer(text, start, end):
            if _INNER_STOP.search(piece[0][:1000]) or len(piece[0]) > 1000:
                cuts = [piece.start() + found["start_index"] for found in get_sentence_boundaries(language, piece[0])]
                yield from zip([piece.start(), *cuts[1:]], [*cuts[1:], piece.end()], strict=True)
            else:
                yield piece.span()
        start = end


def _spaced_words(text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [word.span() for word in _WORD.finditer(text, start, end)]


def _with_japanese(text: str, start: int, language: str) -> Iterator[list[tuple[int, int]]]:
    for line in _LINE.finditer(text, start):
        if japanese.share(line[0]) > 0.25:
            pieces = [piece.span() for piece in _PIECE.finditer(text, *line.span())]
        else:
            pieces = list(_bounds(text, *line.span(), language))
        for done, end in pieces:
            spans: list[tuple[int, int]] = []
            for word in japanese.words(text, done, end):
                spans += *_spaced_words(text, done, word.start), (word.start, word.end)
                done = word.end
            yield from japanese.sentences(text, spans + _spaced_words(text, done, end))


def _rejoined(found: Iterator[list[tuple[int, int]]], false_ends: set[int]) -> Iterator[list[tuple[int, int]]]:
    sentence: list[tuple[int, int]] = []
    for spans in filter(None, found):
        if spans[0][0] not in false_ends:
            yield sentence
            sentence = []
        sentence += spans
    yield sentence


def _through(origins: Sequence[int], text: str, nearer: Sequence[int]) -> tuple[str, Sequence[int]]:
    return text, [origins[position] for position in nearer]


def split(text: str, language: str = "en") -> list[list[Word]]:
    """The sentences of `text`, without markup and without a title that a shop generated ("Five Stars").

    Croatian gives the same forms with and without its diacritics. Japanese script is segmented in any language.
    """
    shown, origins = plain(text)
    if language == "hr":
        shown, origins = _through(origins, *croatian.folded(shown))
    unspaced = japanese.is_in(shown)
    if unspaced:
        shown, origins = _through(origins, *japanese.normalised(shown))
    start = title.end() if (title := _SHOP_TITLE.match(shown)) else 0
    if unspaced:
        found = _with_japanese(shown, start, language)
    else:
        found = (_spaced_words(shown, *bounds) for bounds in _bounds(shown, start, len(shown), language))
    if language == "hr":
        found = _rejoined(found, croatian.false_ends(shown))

    def form(word: str) -> str:
        if unspaced and japanese.is_in(word):
            return "".join(word.split())[:_LONGEST_FORM]
        return croatian.restored(_form(croatian.unstretched(word))) if language == "hr" else _form(word)

    shape = form if unspaced or language == "hr" else _form
    return [[Word(shape(shown[a:b]), origins[a], origins[b]) for a, b in spans] for spans in found if spans]
