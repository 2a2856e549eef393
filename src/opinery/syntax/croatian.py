"""Shows the Croatian parser words that it knows. Its small treebank of news lacks most words of reviews."""

from functools import lru_cache

from opinery.text.croatian import fold
from opinery.text.declension import readings

# By ending, longest first. The last of each kind stands for a word that ends in its stem.
_STAND_INS = {
    "adjectives": {"ima": "novim", "oga": "novog", "og": "novog", "om": "novom", "oj": "novoj", "ih": "novih",
                   "im": "novim", "a": "dobra", "e": "dobre", "i": "dobri", "o": "dobro", "u": "dobru", "": "dobar"},
    "feminine": {"ama": "zemljama", "om": "odlukom", "a": "odluka", "e": "zemlje", "i": "zemlji", "u": "odluku"},
    "neuter": {"ima": "pitanjima", "om": "pitanjem", "em": "pitanjem", "a": "pitanja", "u": "pitanju", "": "pitanje"},
    "masculine": {"ima": "projektima", "om": "projektom", "em": "projektom", "a": "projekta", "e": "projekte",
                  "i": "projekti", "u": "projektu", "": "projekt"},
}  # fmt: skip


@lru_cache(100_000)
def stand_in(form: str) -> str:
    """A common word of the same class and ending, if the glossary knows the form only as an adjective or a noun."""
    bare = fold(form.lower())
    found = readings(bare)
    if len({entry.kind for entry in found}) != 1:
        return form
    lemma, kind = found[0].lemma, found[0].kind
    if kind == "nouns":
        kind = "feminine" if lemma.endswith("a") else "neuter" if lemma.endswith(("o", "e")) else "masculine"
    plain = bare == fold(lemma) and kind in ("adjectives", "masculine") and bare[-1] != "i"
    endings = _STAND_INS.get(kind, {}).items()
    word = next((word for ending, word in endings if (not ending if plain else bare.endswith(ending))), form)
    return word.capitalize() if form[0].isupper() else word
