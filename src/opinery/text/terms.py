"""Reduces phrases to terms that can be compared: lower case, spelling corrected, lemmatised."""

import re
import unicodedata
from functools import lru_cache
from string import ascii_lowercase

import simplemma
from jellyfish import damerau_levenshtein_distance, metaphone

from opinery.text import vocabulary
from opinery.text.markup import plain

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_STRETCHED = re.compile(r"(.)\1\1+")
_CORRECTED_LENGTHS = range(4, 20)
_LEAST_ZIPF = 2.8
FUNCTION_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a an the this that these those my our your his her its their i we you he she it they me us them and or but
        of to in on at for with from by as is are was were be been am do does did have has had will would can could
        so too very really quite just also even still much more most bit little not no never n't s t""",
    )
)


def words(phrase: str) -> list[str]:
    """The phrase's words in lower case, without markup, punctuation or a possessive."""
    lowered = unicodedata.normalize("NFKC", plain(phrase)[0]).lower().replace("’", "'")
    return [word.removesuffix("'s") for word in _WORD.findall(lowered)]


def _one_edit_away(word: str) -> set[str]:
    cuts = [(word[:i], word[i:]) for i in range(1, len(word) + 1)]  # People seldom get the first letter wrong.
    return {
        *(left + right[1:] for left, right in cuts),
        *(left + right[1::-1] + right[2:] for left, right in cuts),
        *(left + letter + rest for left, right in cuts for rest in (right, right[1:]) for letter in ascii_lowercase),
    }


def _corrected(word: str) -> str:
    shrunk = _STRETCHED.sub(r"\1\1", word)
    near = [other for other in _one_edit_away(shrunk) if vocabulary.zipf(other) >= _LEAST_ZIPF]
    sound = metaphone(word)
    return max(near, key=lambda other: (vocabulary.zipf(other) + (metaphone(other) == sound), other), default=word)


@lru_cache(200_000)
def lemma(word: str) -> str:
    """The dictionary form of a lower-case word, or of the word that it is a slip for."""
    known = word in vocabulary.rows() or simplemma.is_known(word, lang="en")
    if not known and word.isascii() and word.isalpha() and len(word) in _CORRECTED_LENGTHS:
        singular = word.removesuffix("s")
        word = singular if singular in vocabulary.rows() else _corrected(word)
    return str(simplemma.lemmatize(word, lang="en")).lower()


@lru_cache(100_000)
def term(phrase: str) -> str:
    """The same string for "Batteries", "battery" and "batery"."""
    return " ".join(map(lemma, words(phrase)))


def sounds_alike(first: str, second: str) -> bool:
    """Whether one word may be a slip for the other although both exist, as "base" is for "bass"."""
    close = min(len(first), len(second)) > 3 and abs(len(first) - len(second)) <= 1
    return close and metaphone(first) == metaphone(second) and damerau_levenshtein_distance(first, second) == 1
