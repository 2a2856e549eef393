"""What English needs around its parser: contractions split as in the treebank, and rare adjectives told from nouns."""

import re
from collections.abc import Iterator, Sequence

from opinery.domain import wordnet
from opinery.text.sentences import Word
from opinery.text.terms import lemma

_CONTRACTION = re.compile(
    r"(.+?)(?=n't$|'(?:ve|ll|re|m|d)$)|(do|does|did|is|was|were|are|ca|wo|[cw]ould|should|has|have)(?=nt$)|can(?=not$)",
    re.IGNORECASE,
)
_CLIPPED = {"n't": "not", "nt": "not", "ca": "can", "wo": "will", "ai": "be", "'ve": "have", "'ll": "will",
            "'re": "be", "'m": "be", "'d": "would"}  # fmt: skip
_OF_NOUNS = frozenset({"det", "nmod:poss", "amod", "case", "compound", "nummod"})


def with_lemmas(words: Sequence[Word]) -> Iterator[tuple[Word, str]]:
    """Each word with its lemma, and "isn't" in two."""
    for word in words:
        if stem := _CONTRACTION.match(word.form):
            cut = min(word.start + stem.end(), word.end - 1)
            for part in Word(stem[0], word.start, cut), Word(word.form[stem.end() :], cut, word.end):
                yield part, _CLIPPED.get(part.form.lower()) or lemma(part.form.lower())
        else:
            yield word, lemma(word.form.lower())


def restore_adjectives(forms: Sequence[str], tags: list[str], deps: list[str], heads: Sequence[int]) -> None:
    """The treebank lacks many adjectives of reviews ("sturdy", "soggy"), which the tagger takes for nouns or verbs."""
    for index, form in enumerate(map(str.lower, forms)):
        plain = len(form) > 3 and not form.endswith(("ed", "ing"))
        if plain and tags[index] in ("NOUN", "PROPN", "VERB") and wordnet.adjective(form):
            below = {dep for dep, head in zip(deps, heads, strict=True) if head == index}
            if tags[index] == "VERB":
                wrong = form.endswith("y") and below.isdisjoint(("obj", "mark"))
            else:
                bare = below.isdisjoint(_OF_NOUNS)
                name = forms[index].istitle() and not bare  # As in "the Civic".
                wrong = bare and "cop" in below if wordnet.noun(form) else not name
            if wrong:
                tags[index], deps[index] = "ADJ", "amod" if deps[index] == "compound" else deps[index]
