"""Finds the lemma of a Croatian form. simplemma lacks many words of reviews, so the glossary's are inflected here."""

import re
from collections import defaultdict
from functools import cache

import simplemma

from opinery.text.croatian import fold
from opinery.text.dictionaries import Entry, dictionary, glossary

_ADJECTIVE = "i a o e u og oga om ome oj em eg ih im ima"
_ENDINGS = {
    "feminine": "a e i u om ama",
    "neuter": "a u om em ima",
    "masculine": "a u om em i e ima ovi ove ova ovima evi eve eva evima",
    "adjectives": _ADJECTIVE + "".join(f" ij{ending}" for ending in _ADJECTIVE.split()),
    "verbs": "m s mo te o la lo li le n na no ni ne ju jte",
}
_ENDING = re.compile(r"(?<=\w{3})(?:[oe]v(?:ima|[iea])|[ia]ma|[oe]ga?|[oei]m|oj|ih|[aeiou])$")
_FLEETING_A = re.compile(r"(?<=\w[^aeiou])a(?=[cknrlmtv]$)")
# The consonants that change where they meet: "težak" gives "teška", and "jastuk" "jastuci".
_SOUND_CHANGES = {"zk": "sk", "dk": "tk", "tc": "c", "stn": "sn"}
_USUAL_ENDINGS = {"nj": "e", "ic": "a", "ij": "a", "sk": "i", "irat": "i"}
_SOFTENED = str.maketrans("kgh", "czs")


def stem(bare: str) -> str:
    """A folded word without what looks like its case ending."""
    return _ENDING.sub("", bare)


def _stems(lemma: str) -> set[str]:
    base = re.sub("[ae]o$", lambda end: "l" if end[0] == "ao" else "el", lemma).rstrip("aeiou") or lemma
    short = _FLEETING_A.sub("", base) if base == lemma else base
    for met, said in _SOUND_CHANGES.items():
        short = short.removesuffix(met) + said if short.endswith(met) else short
    return {base, short}


def _inflected(lemma: str, kind: str) -> set[str]:
    if kind == "verbs":
        base = lemma.removesuffix("ti")
        presents = {base, re.sub("(?:iva|ova)$", "uje", base), re.sub("je$", "i", base)}
        plural = {base[:-1] + "e", *(base[:-1] + f"en{ending}" for ending in ("", "a", "o", "e", "i"))}
        found = presents | {present + ending for present in presents for ending in _ENDINGS[kind].split()}
        return found | plural if base.endswith("i") else found
    if kind == "nouns":
        kind = "feminine" if lemma.endswith("a") else "neuter" if lemma.endswith(("o", "e")) else "masculine"
    stems = _stems(lemma)
    found = {base + ending for base in stems for ending in _ENDINGS[kind].split()}
    if kind == "adjectives":
        return found | {f"naj{form}" for form in found if "ij" in form[-5:]}
    return found | {base[:-1] + base[-1].translate(_SOFTENED) + ending for base in stems for ending in ("i", "ima")}


@cache
def forms() -> dict[str, list[Entry]]:
    """The folded forms of the glossary's words."""
    entries = [entry for entry in glossary("hr") if " " not in entry.lemma]
    found = defaultdict(list)
    for entry in entries:
        for form in (entry.lemma, *entry.irregular):
            found[fold(form)].append(entry)
    for entry in entries:
        for form in _inflected(fold(entry.lemma), entry.kind) if entry.kind != "other" and len(entry.lemma) > 2 else ():
            found[form].append(entry)
    return dict(found)


def readings(bare: str) -> list[Entry]:
    """The glossary's words of which a folded word is a form, the likeliest first."""
    return forms().get(bare, [])


@cache
def _by_stem() -> dict[str, str]:
    return {stem(fold(known)): known for known in reversed(dictionary("hr"))}


def general_lemma(word: str) -> str | None:
    """simplemma's answer. It pools Croatian with Serbian, and may drop the "ij" of "mlijeka"."""
    if not simplemma.is_known(word, lang="hbs"):
        return None
    found = str(simplemma.lemmatize(word, lang="hbs")).lower()
    yat = re.match(r"(\w+?)i?je", word)
    return (
        yat[0] + found[len(yat[1]) + 1 :] if yat and yat.end() < len(word) and found.startswith(yat[1] + "e") else found
    )


def lemma(word: str) -> str | None:
    """The lemma of a word that has its diacritics, or None for an unknown word."""
    bare = fold(word)
    general, listed = general_lemma(word), readings(bare)
    # The many made-up forms of a verb hit other words: "skupina" is no form of "skupiti".
    doubtful = general and all(entry.kind == "verbs" and bare != fold(entry.lemma) for entry in listed)
    if listed and not (doubtful and general == word and not any(bare in map(fold, e.irregular) for e in listed)):
        sure = [entry for entry in listed if word in (entry.lemma, *entry.irregular)]
        return (sure or [entry for entry in listed if entry.lemma == general] or listed)[0].lemma
    if general and general != word and (listed := readings(fold(general))):
        return listed[0].lemma
    return general or _by_stem().get(stem(bare))


def guess(word: str) -> str:
    """One string for all forms of an unknown word: its stem, with the ending that such a stem usually has."""
    base = stem(fold(word))
    return base + next((ending for last, ending in _USUAL_ENDINGS.items() if base.endswith(last)), "")
