"""Croatian spelling. Many people type without diacritics, so all text is read without them first."""

import gzip
import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from opinery.text.dictionaries import TABLES
from opinery.text.markup import rewritten

SPELLINGS = TABLES / "croatian-spellings.txt.gz"
# "đ" is typed as "d" or as "dj", so both become "d". The Icelandic "ð" is a common stand-in.
_MARKED = re.compile(r"[đĐðÐ][jJ]*|(?<=\w)[dD][jJ]+|[dD][jJ]+(?=\w)|[a-zA-Z][\u0300-\u036f]+|[À-ž]")
BARE = str.maketrans("čćšžđ", "ccszd")
_STRETCHED = re.compile(r"([^\W\d])\1\1+")
_ABBREVIATION = re.compile(r"(?:\b(?i:npr|tj|cca|tzv|dr|br|sv|ul|gda|gdin)\.\s*|\b\d+\.\s*(?=[a-z]))")


def _bare(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFD", match[0][0].translate(str.maketrans("đĐðÐ", "dDdD")))[0]


def folded(text: str) -> tuple[str, Sequence[int]]:
    """`text` without diacritics, and where each of its positions lies in `text`."""
    return rewritten(text, _MARKED, _bare)


def fold(word: str) -> str:
    return _MARKED.sub(_bare, word)


def false_ends(text: str) -> set[int]:
    """Where folded text goes on after the full stop of an abbreviation or of an ordinal ("na 3. katu")."""
    return {match.end() for match in _ABBREVIATION.finditer(text)}


def unstretched(word: str) -> str:
    """Croatian seldom doubles a letter, so "finoooo" is "fino"."""
    return _STRETCHED.sub(r"\1", word)


@cache
def _spellings() -> dict[str, str]:
    listed = gzip.decompress(SPELLINGS.read_bytes()).decode()
    bare = listed.translate(BARE).replace("dj", "d")
    return dict(zip(bare.split(), listed.split(), strict=True))


def restored(word: str) -> str:
    """The commonest spelling of a folded word, with its capital if it has one. An unknown word stays as it is."""
    known = _spellings().get(word.lower())
    return word if known is None else known.capitalize() if word[0].isupper() else known


def spelling(word: str) -> str:
    """The same string however the word was typed."""
    return restored(unstretched(fold(word)))
