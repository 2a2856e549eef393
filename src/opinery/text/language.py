"""Finds a review's language. A language model alone takes much short or misspelt English for something else."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from opinery.text import croatian, japanese, vocabulary
from opinery.text.likeness import LANGUAGES, NEIGHBOURS, likeness
from opinery.text.markup import plain
from opinery.text.scripts import by_script, has_kana
from opinery.text.terms import lemma, words

# Common in English reviews, and seldom a word in another language.
_ENGLISH = frozenset(
    re.findall(
        r"\S+",
        """the and this that with very not it but you are were they have has had would it's don't doesn't can't i'm
        good great nice bad love worst than from there what when which only just really please after because dont
        awesome excellent amazing""",
    )
)
_LATIN = re.compile(r"[a-zÀ-ɏ]")
# Typing errors and names of dishes look like one of a hundred small languages. A guess outside these needs more proof.
_WIDESPREAD = frozenset({"es", "pt", "fr", "de", "it", "nl", "pl", "tr", "id", "vi", "ro", "hr", "bs", "sr"})
_CROATIAN = frozenset({"hr", "bs", "sr"})  # In Latin script these three are read as one.
_NOT_CROATIAN = re.compile("[áąäăâãåęěėíłĺľńňñöőôõřśşșťțůüűúūųýźżßç]")
_READ = 2000
_VERY_SHORT = 2
_MARGIN = 12  # How much likelier than English, in log-probability, another language must be.
# In log10 likelihood: how far Croatian must lead English, and how far it may trail another language.
_LEAD, _LAG = 1.0, 0.7
_COMMON_ZIPF = 4.0
_LEAST_LETTERS = 5
_USUAL = 0.8  # What a file's main language has in hand over the others in it.
_SHORT = 60  # Characters.
_PRESENT = 0.02  # Of a file's reviews.


def _is_english(word: str) -> bool:
    return word in vocabulary.rows() or (word.isascii() and lemma(word) in vocabulary.rows())


def _surely_english(found: list[str]) -> bool:
    """Told from the words alone, which spares most English the slow models."""
    if 8 * sum(word in _ENGLISH for word in found) >= len(found):
        return True
    common = [word for word in found if vocabulary.zipf(word) >= _COMMON_ZIPF]
    telling, share = sum(len(word) > 3 for word in common), len(common) / len(found)
    return (telling >= 4 and share >= 0.6) or (telling == 3 and share >= 0.8)


def _by_words(found: list[str]) -> str | None:
    """Croatian or a neighbour, if the words clearly say so. Croatian's diacritics make no difference here."""
    scores, known = likeness(found)
    best = max(scores, key=scores.__getitem__)
    foreign = 6 * sum(_NOT_CROATIAN.search(word) is not None for word in found) >= len(found)
    # Any language has a few short words that happen to be Croatian.
    telling = len("".join(known)) >= _LEAST_LETTERS and len(known) > len(found) / 2 and max(map(len, known)) > 3
    if telling and not foreign and scores[best] - scores["hr"] <= _LAG * min(len(found), 2):
        best = "hr"
    elif best not in NEIGHBOURS or len(found) < 2 or scores[best] - scores["en"] < 2 * len(found):
        return None
    return best if scores[best] - scores["en"] >= _LEAD * len(found) ** 0.5 else None


def _guess(found: list[str], latin: bool) -> str | None:
    import py3langid  # Its model takes most of a second to load, which plain English never needs.

    text = " ".join(found)
    ranked = py3langid.rank(text.translate(croatian.BARE) if not _NOT_CROATIAN.search(text) else text)
    best, score = ranked[0]
    if not latin:
        return str(best)
    if best in ("en", "pcm"):
        return "en"
    english = sum(map(_is_english, found)) / len(found)
    lead = score - dict(ranked)["en"]
    if lead < _MARGIN * english or (english > 0.8 and lead < 4 * len(found)):
        return "en"
    if best not in _WIDESPREAD and english > 0.7:
        return "en"
    if len(found) <= _VERY_SHORT and (lead < _MARGIN / 2 or best not in _WIDESPREAD):
        return None
    scores, known = likeness(found)
    likeliest = max(scores, key=scores.__getitem__)
    half_english = 2 * sum(vocabulary.zipf(word) >= _COMMON_ZIPF for word in found) >= len(found)
    if half_english and len(found) <= 2 * _VERY_SHORT and scores[likeliest] - scores["en"] < _LEAD:
        return None
    if best in _CROATIAN or (best in scores and likeliest == "hr"):
        if scores[likeliest] > scores["hr"] + 2 * _LAG and len(found) > 2 * _VERY_SHORT:
            return likeliest
        return "hr" if any(len(word) > 4 for word in known) or len(found) > 8 else None
    return str(best)


def _words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(words(text[:_READ])) if not word.isdigit()]


def detect(text: str) -> str | None:
    """An ISO 639 code, or None where the text is too short to tell."""
    if japanese.is_in(text) and (unspaced := by_script(plain(text[:_READ])[0])):
        return unspaced
    found = [word for word in _words(text) if not japanese.is_in(word)]
    letters = "".join(found)
    latin = letters.isascii() or 2 * len(_LATIN.findall(letters)) >= len(letters)
    if latin and found and _surely_english(found):
        return "en"
    if len(letters) < 2:
        return None
    plain_english = all(word in vocabulary.rows() and len(word) > 3 for word in found)
    if latin and not plain_english and (slavic := _by_words(found)):
        return slavic
    if latin and len(found) < _VERY_SHORT:
        return None
    return "en" if plain_english else _guess(found, latin)


def detector(sample: Iterable[str]) -> Callable[[str], str]:
    """`detect` for the reviews of a file that begins with `sample`. What the words leave open, the file decides."""
    counts = Counter(filter(None, map(detect, sample)))
    main = (Counter({"en": 2}) + counts).most_common(1)[0][0]  # English, unless several say otherwise.
    in_latin = "en" if main == "ja" else main
    present = [language for language in ("en", "hr") if counts[language] > _PRESENT * counts.total()]

    def language_of(text: str) -> str:
        found = detect(text)
        if main == "zh" and found == "ja" and not has_kana(text):
            return main
        if found and (found == main or found not in LANGUAGES or len(text) > _SHORT):
            return found
        if not (said := _words(text)):
            return main
        rivals = dict.fromkeys([found or in_latin, in_latin, *present])
        if "hr" not in rivals:
            return found or in_latin
        scores, _ = likeness(said)
        return max(rivals, key=lambda language: scores.get(language, 0) + _USUAL * (language == main))

    return language_of
