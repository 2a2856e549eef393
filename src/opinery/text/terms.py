"""Reduces phrases to terms that can be compared: lower case, spelling corrected, lemmatised."""

import re
import unicodedata
from functools import lru_cache
from string import ascii_lowercase

import simplemma
from jellyfish import damerau_levenshtein_distance, metaphone

from opinery.text import croatian, declension, japanese, vocabulary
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


# As `words` and `term` give them. A negated Japanese word has "ない" in its term.
NEGATORS = {
    language: frozenset(listed.split())
    for language, listed in {
        "en": """no not nor non none nobody nothing never hardly barely without cannot zero don't doesn't didn't isn't
        aren't wasn't weren't can't couldn't won't wouldn't shouldn't haven't hasn't hadn't ain't dont doesnt didnt
        isnt arent wasnt werent cant couldnt wont wouldnt shouldnt havent hasnt hadnt aint""",
        "hr": """ne ni niti nije nisam nisi nismo niste nisu nema nemam nemaš nemamo nemate nemaju nemati neće neću
        nećeš nećemo nećete nemoj nemojte nikad nikada nikako nimalo ništa nitko nigdje nijedan nikakav bez jedva""",
        "ja": "ない なし",
    }.items()
}


def _spaced(text: str, language: str) -> list[str]:
    found = [word.removesuffix("'s") for word in _WORD.findall(text)]
    return [*map(croatian.spelling, found)] if language == "hr" else found


def _lowered(phrase: str) -> str:
    return unicodedata.normalize("NFKC", plain(phrase)[0]).lower().replace("’", "'")


def words(phrase: str, language: str = "en") -> list[str]:
    """The phrase's words in lower case, without markup, punctuation or a possessive."""
    text = _lowered(phrase)
    return [word for word, _ in lemmatised(phrase, language)] if japanese.is_in(text) else _spaced(text, language)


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
def _croatian_lemma(word: str) -> str:
    """Only slips for the words of the glossary are corrected: any other near miss may be a word that we lack."""
    word = croatian.spelling(word)
    if known := declension.lemma(word):
        return known
    bare = croatian.fold(word)
    if len(bare) - 1 in _CORRECTED_LENGTHS and bare.isalpha() and vocabulary.zipf(bare) < _LEAST_ZIPF:
        near = (other for other in _one_edit_away(bare) if len(other) > 4 and declension.readings(other))
        # A wrong letter is the least likely slip, and in a short word it often makes another word.
        ranked = sorted((len(other) == len(bare) and sorted(other) != sorted(bare), other) for other in near)
        if ranked and (len(bare) > 6 or not ranked[0][0]):
            return declension.lemma(ranked[0][1]) or word
    return word if word in vocabulary.rows() else declension.guess(word)


@lru_cache(200_000)
def _english_lemma(word: str) -> str:
    known = word in vocabulary.rows() or simplemma.is_known(word, lang="en")
    if not known and word.isascii() and word.isalpha() and len(word) in _CORRECTED_LENGTHS:
        singular = word.removesuffix("s")
        word = singular if singular in vocabulary.rows() else _corrected(word)
    return str(simplemma.lemmatize(word, lang="en")).lower()


def lemma(word: str, language: str = "en") -> str:
    """The dictionary form of a lower-case word, or of the word that it is a slip for."""
    if not word.isascii() and (found := japanese.words(word, 0, len(word))):
        return found[0].term.split()[0] if len(found) == 1 else word
    return _croatian_lemma(word) if language == "hr" else _english_lemma(word)


def lemmatised(phrase: str, language: str = "en") -> list[tuple[str, str]]:
    """Each word with its term. That of a Japanese word may be several, as it holds its own negation."""
    text = _lowered(phrase)
    found: list[tuple[str, str]] = []
    done = 0
    for word in japanese.words(text, 0, len(text)):
        found += [(one, lemma(one, language)) for one in _spaced(text[done : word.start], language)]
        found.append(("".join(text[word.start : word.end].split()), word.term))
        done = word.end
    return found + [(one, lemma(one, language)) for one in _spaced(text[done:], language)]


@lru_cache(100_000)
def term(phrase: str, language: str = "en") -> str:
    """The same string for "Batteries", "battery" and "batery"."""
    return " ".join(found for _, found in lemmatised(phrase, language))


def negates(phrase: str, language: str = "en") -> bool:
    """Whether the phrase holds a negator."""
    return not NEGATORS.get(language, frozenset()).isdisjoint(
        [*words(phrase, language), *term(phrase, language).split()]
    )


def sounds_alike(first: str, second: str) -> bool:
    """Whether one word may be a slip for the other although both exist, as "base" is for "bass"."""
    close = min(len(first), len(second)) > 3 and abs(len(first) - len(second)) <= 1
    return close and metaphone(first) == metaphone(second) and damerau_levenshtein_distance(first, second) == 1
