"""Rebuilds the word frequencies that tell Croatian from other languages: python -m recipes.likeness"""

from collections import Counter

import numpy as np
import wordfreq

from opinery.text import declension
from opinery.text.likeness import LANGUAGES, LONGEST, NEIGHBOURS, TABLE, UNLISTED_ZIPF, key
from recipes.spellings import frequencies

NEIGHBOURS_WORDS, OTHERS_WORDS = 20_000, 3000
LEAST_SHARE = 1e-6  # Where the shortest of wordfreq's lists end.
RARE_FORM, REVIEW_FORM = 3e-7, 1e-6


def shares(language: str) -> Counter[bytes]:
    if language == "hr":
        # wordfreq lists few forms of a language that has so many, and few of the words of reviews.
        listed = {word: max(share, RARE_FORM) for word, share in frequencies().items()}
        found = listed | {word: listed.get(word, 0) + REVIEW_FORM for word in declension.forms()}
    else:
        found = {word: share for word, share in wordfreq.get_frequency_dict(language).items() if share >= LEAST_SHARE}
    pooled: Counter[bytes] = Counter()
    for word, share in found.items():
        if word.isalpha():
            pooled[key(word)] += share
    return pooled


def main() -> None:
    counted = {language: shares(language) for language in LANGUAGES}
    wanted = set(counted["hr"])
    for language in LANGUAGES[1:]:
        size = NEIGHBOURS_WORDS if language in (*NEIGHBOURS, "en") else OTHERS_WORDS
        wanted.update(word for word, _ in counted[language].most_common(size))
    keys = sorted(wanted)
    zipfs = np.log10([[counted[language][word] * 1e9 + 1 for word in keys] for language in LANGUAGES])
    tenths = ((zipfs - UNLISTED_ZIPF).clip(0) * 10).round().astype(np.uint8)
    np.savez_compressed(TABLE, keys=np.array(keys, f"S{LONGEST}"), tenths=tenths)


if __name__ == "__main__":
    main()
