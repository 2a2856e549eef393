"""Rebuilds the dictionaries from Croatian and Japanese to English: python -m recipes.dictionaries EDICT

EDICT is the file of that name from the Electronic Dictionary Research and Development Group (Debian's package `edict`).
No Croatian dictionary has a licence that suits, so a Croatian word means its nearest English word under an encoder.
"""

import gzip
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import simplemma
import wordfreq
from sklearn.preprocessing import normalize

from opinery.domain import wordnet
from opinery.text import declension, japanese, vocabulary
from opinery.text.croatian import fold
from opinery.text.dictionaries import Entry, dictionary_file
from opinery.text.terms import FUNCTION_WORDS, lemma
from recipes.spellings import CROATIAN
from recipes.vectors import encode

ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
CROATIAN_LEMMAS, ENGLISH_WORDS, JAPANESE_WORDS = 20_000, 16_000, 90_000
LEAST_SURENESS = 0.25
HUB_NEIGHBOURS = 10
KINDS = {"n": "nouns", "adj": "adjectives", "v": "verbs"}


def croatian_lemmas() -> list[str]:
    """Commonest first. Forms that simplemma lacks are pooled by stem, under the one that looks most like a lemma."""
    shares: Counter[str] = Counter()
    unknown: dict[str, dict[str, float]] = {}
    for form, share in wordfreq.get_frequency_dict("sh").items():
        if not CROATIAN.fullmatch(form) or len(form) < 3:
            continue
        if known := declension.general_lemma(form):
            shares[known] += share
        else:
            unknown.setdefault(declension.stem(fold(form)), {})[form] = share
    taken = {declension.stem(fold(known)) for known in shares}
    for stem, forms in unknown.items():
        if stem not in taken:
            shares[min(forms, key=lambda form: (len(form), form[-1] != "a", -forms[form]))] = sum(forms.values())
    return [word for word, _ in shares.most_common()]


def _is_common_word(word: str) -> bool:
    """No name and no inflection."""
    listed = wordnet.noun(word) or wordnet.adjective(word) or wordnet.synonyms(word, "VERB")
    plain = simplemma.is_known(word, lang="en") and simplemma.lemmatize(word, lang="en") == word
    return bool(plain and (listed or wordnet.sentiment(word, "VERB")))


def nearest_words(lemmas: list[str]) -> list[str]:
    """For each lemma its nearest English word, or "" where that is more often wrong than one time in five."""
    english = [word for word in vocabulary.rows() if lemma(word) == word and len(word) > 2][:ENGLISH_WORDS]
    common = np.array([*map(_is_common_word, english)])
    ours, theirs, english = encode(ENCODER, lemmas), encode(ENCODER, english)[common], np.array(english)[common]
    cosines = normalize(ours - ours.mean(axis=0)) @ normalize(theirs - theirs.mean(axis=0)).T
    # Some English words are near everything. Each is marked down by its closeness to its own nearest neighbours.
    hubness = np.partition(cosines, -HUB_NEIGHBOURS, axis=0)[-HUB_NEIGHBOURS:].mean(axis=0)
    nearest = (cosines - hubness / 2 + np.array([*map(vocabulary.zipf, english)], np.float32) / 50).argmax(axis=1)
    # The words that the encoder does not know huddle around the mean.
    sureness = cosines[np.arange(len(lemmas)), nearest] - ours @ normalize(ours.mean(axis=0, keepdims=True))[0]
    return np.where(sureness >= LEAST_SURENESS, english[nearest], "").tolist()


def croatian() -> Iterator[Entry]:
    lemmas = croatian_lemmas()[:CROATIAN_LEMMAS]
    for word, gloss in zip(lemmas, nearest_words(lemmas), strict=True):
        adjective = re.search("(?:[sšč]ki|[nć]i|nji|iv)$", word) or (wordnet.adjective(gloss) and word[-1] not in "aeo")
        yield Entry(word, gloss, "verbs" if word.endswith(("ti", "ći")) else "adjectives" if adjective else "nouns")


def _plainest(sense: str) -> str:
    """The first of a sense's glosses that is one or two known English words."""
    while (bare := re.sub(r"\([^()]*\)", "", sense)) != sense:
        sense = bare
    glosses = [re.findall("[a-z]+", re.sub(r"^\s*to (?:be )?", "", gloss.lower())) for gloss in sense.split("/")]
    glosses = [[word for word in gloss if word not in FUNCTION_WORDS] or gloss for gloss in glosses if len(gloss) < 4]
    known = (
        gloss for gloss in glosses if 0 < len(gloss) < 3 and all(lemma(word) in vocabulary.rows() for word in gloss)
    )
    return " ".join(next(known, ()))


def from_edict(path: Path) -> Iterator[Entry]:
    found: dict[str, tuple[tuple[bool, bool], Entry]] = {}
    for line in path.read_text(encoding="euc_jp", errors="replace").splitlines()[1:]:
        if not (match := re.fullmatch(r"(\S+) (?:\[(\S+)\] )?/\((n|adj|v|)(.*)", line)):
            continue
        written, reading, kind, rest = match.groups()
        gloss = _plainest(re.split(r"\(2\)", f"({kind}{rest}")[0])
        for word in filter(None, (written, reading if "(uk)" in rest else None)):  # "uk": usually written in kana.
            merit = "(P)" in rest, word == written
            if gloss and (word not in found or merit > found[word][0]):
                found[word] = merit, Entry(word, gloss, KINDS.get(kind, "other"))
    common = wordfreq.top_n_list("ja", JAPANESE_WORDS)
    # wordfreq counts compounds in their parts, so the dictionary's own mark of a common word counts too.
    marked = [word for word, (merit, _) in found.items() if merit[0]]
    wanted = (word for word in dict.fromkeys([*common, *marked]) if word in found and japanese.is_in(word))
    return (found[word][1] for word in wanted)


def write(language: str, entries: Iterable[Entry]) -> None:
    lines = "\n".join("\t".join(entry[:3]) for entry in entries)
    dictionary_file(language).write_bytes(gzip.compress(lines.encode(), mtime=0))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write("ja", from_edict(Path(sys.argv[1])))
    write("hr", croatian())
