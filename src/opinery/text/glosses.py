"""Puts Croatian and Japanese phrases into English word by word, so that what we know of English serves them too."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from opinery.text import croatian, declension, japanese, vocabulary
from opinery.text.dictionaries import Entry, dictionary, glossary
from opinery.text.likeness import likeness
from opinery.text.terms import FUNCTION_WORDS, lemmatised, term, words

GLOSSED = ("hr", "ja")
_LONGEST = 4
_COMMON_ZIPF = 3.0
_BY_ENDING = {"やすい": "easy", "易い": "easy", "にくい": "difficult", "づらい": "difficult"}


class Gloss(NamedTuple):
    """A word or set phrase. An unknown one has no `kind`, and its lemma stands for its English."""

    written: str
    lemma: str
    english: str
    kind: str


@cache
def _listed(language: str) -> dict[str, Entry]:
    """The glossary by term. Its first entry for a word is the one that counts."""
    entries = reversed(glossary(language))
    return {term(entry.lemma, language) if " " in entry.lemma else entry.lemma: entry for entry in entries}


def _croatian(run: list[tuple[str, str]], noun: bool) -> Entry | None:
    word, key = run[0][0], " ".join(lemma for _, lemma in run)
    if len(run) > 1:
        return _listed("hr").get(key)
    nouns = [entry for entry in declension.readings(croatian.fold(word)) if noun and entry.kind == "nouns"]
    if found := next(iter(nouns), None) or _listed("hr").get(key):
        return found
    general = dictionary("hr").get(key)
    return general if general and general.english else None


def _japanese(run: list[tuple[str, str]], noun: bool) -> Entry | None:
    last = run[-1][1].split()[0]
    key = "".join(word for word, _ in run[:-1]) + last
    keys = ["".join(word for word, _ in run), key, f"{key}ー", key.removesuffix("ー")]
    inflected = len(run) == 1 and not noun  # 持ち is a battery's life as a noun, and else a form of "to last".
    if found := next(filter(None, map(_listed("ja").get, keys[inflected:])), None):
        return found
    if len(run) > 1 and any(len(word) == 1 and "ぁ" <= word <= "ん" for word, _ in run):
        return None  # A particle joins no compound.
    ending = next((Entry(key, english, "adjectives") for end, english in _BY_ENDING.items() if key.endswith(end)), None)
    return next(filter(None, map(dictionary("ja").get, keys[1:])), ending if len(run) == 1 else None)


def glosses(phrase: str, language: str, noun: bool = False) -> Iterator[Gloss]:
    """In the order written, the longest known phrase first. With `noun`, a word that can be a noun is one."""
    found = lemmatised(phrase, language)
    look_up, gap = (_croatian, " ") if language == "hr" else (_japanese, "")
    done = 0
    while ahead := found[done : done + _LONGEST]:
        runs = (ahead[:size] for size in range(len(ahead), 0, -1))
        run, entry = next(((run, entry) for run in runs if (entry := look_up(run, noun))), (ahead[:1], None))
        done += len(run)
        lemma, *marks = run[-1][1].split()
        written = gap.join(word for word, _ in run)
        yield from (Gloss("", mark, _listed("ja")[mark].english, "other") for mark in marks)
        yield Gloss(written, *entry[:3]) if entry else Gloss(written, lemma, lemma, "")


def _head_last(found: Iterable[Gloss]) -> list[Gloss]:
    """Croatian puts after a noun what English puts before it: "baterija mobitela" is a "phone battery"."""
    done: list[Gloss] = []
    start = place = 0
    for gloss in found:
        if gloss.english in ("and", "or"):
            done.append(gloss)
            start = place = len(done)
            continue
        after_noun = place > start and done[place - 1].kind in ("nouns", "")
        if after_noun and (gloss.kind != "nouns" or gloss.written != gloss.lemma):
            place = start
        if gloss.kind != "other":
            done.insert(place, gloss)
            place += 1
    return done


@lru_cache(100_000)
def english(phrase: str, language: str, noun: bool = False) -> str:
    """No translation for people to read. Any other language than Croatian and Japanese is left as it is."""
    if language not in GLOSSED:
        return phrase
    found = glosses(phrase, language, noun)
    ordered = _head_last(found) if noun and language == "hr" else found
    return " ".join(gloss.english for gloss in ordered if gloss.english)


def is_function_word(lemma: str, language: str) -> bool:
    if language not in GLOSSED:
        return lemma in FUNCTION_WORDS
    return FUNCTION_WORDS.issuperset(english(lemma, language).split())


def in_language(phrase: str, language: str) -> str | None:
    """The glossary's first noun for an English phrase."""
    nouns = (entry for entry in glossary(language) if entry.kind == "nouns")
    return next((entry.lemma for entry in nouns if term(entry.english) == term(phrase)), None)


def _looks_english(phrase: str) -> bool:
    return all(vocabulary.zipf(word.removesuffix("s")) >= _COMMON_ZIPF or vocabulary.zipf(word) >= _COMMON_ZIPF
               for word in words(phrase))  # fmt: skip


def languages_of(names: Iterable[str], beside: str) -> Callable[[str], str]:
    """Tells the language of each phrase of a taxonomy that has these `names` and places opinions in `beside`."""
    latin = [name for name in names if not japanese.is_in(name)]
    mostly_croatian = False
    if 3 * sum(not _looks_english(name) for name in latin) > len(latin):
        scores, _ = likeness(words(" ".join(latin)))
        mostly_croatian = scores["hr"] > scores["en"]

    def language_of(phrase: str) -> str:
        if japanese.is_in(phrase):
            return "ja"
        if not (mostly_croatian or beside == "hr"):
            return "en"
        listed = mostly_croatian and phrase.lower() in _listed("hr")  # As "more", the sea.
        return "hr" if listed or not _looks_english(phrase) else "en"

    return language_of
