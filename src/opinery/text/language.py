"""Finds a review's language. A language model alone takes much short or misspelt English for something else."""

import re
from collections import Counter
from collections.abc import Iterable

from opinery.text import vocabulary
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
_SAME = {"bs": "hr", "sr": "hr"}
_READ = 2000
_VERY_SHORT = 2
_MARGIN = 12  # How much likelier than English, in log-probability, another language must be.


def _is_english(word: str) -> bool:
    return word in vocabulary.rows() or (word.isascii() and lemma(word) in vocabulary.rows())


def detect(text: str) -> str | None:
    """An ISO 639 code, or None where the text is too short to tell."""
    found = [word for word in dict.fromkeys(words(text[:_READ])) if not word.isdigit()]
    letters = "".join(found)
    latin = letters.isascii() or 2 * len(_LATIN.findall(letters)) >= len(letters)
    if latin and found and 8 * sum(word in _ENGLISH for word in found) >= len(found):
        return "en"
    if len(letters) < 2 or (latin and len(found) < _VERY_SHORT):
        return None
    if latin and all(word in vocabulary.rows() and len(word) > 3 for word in found):
        return "en"

    import py3langid  # Its model takes most of a second to load, which plain English never needs.

    ranked = py3langid.rank(" ".join(found))
    best, score = ranked[0]
    if latin:
        english = sum(map(_is_english, found)) / len(found)
        lead = score - dict(ranked)["en"]
        if best in ("en", "pcm") or lead < _MARGIN * english or (english > 0.8 and lead < 4 * len(found)):
            return "en"
        if best not in _WIDESPREAD and english > 0.7:
            return "en"
        if len(found) <= _VERY_SHORT and (lead < _MARGIN / 2 or best not in _WIDESPREAD):
            return None
    return _SAME.get(best, str(best))


def main_language(texts: Iterable[str]) -> str:
    """The language for reviews too short to tell: that of most of `texts`, and English unless several say otherwise."""
    counts = Counter({"en": 2}) + Counter(filter(None, map(detect, texts)))
    return counts.most_common(1)[0][0]
