"""Adjectives that a text joins, which tend to share their orientation, or with "but" to oppose it."""

from collections.abc import Iterable, Iterator

from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.text.wordlists import WORDS

_UNSPACED_JOINS = ("advcl", "acl")  # Japanese chains adjectives as clauses: "安くて美味しい".


def _holds(sentence: Sentence, token: Token, lemmas: tuple[str, ...]) -> bool:
    return any(child.lemma in lemmas or child.form in lemmas for child in sentence.children(token.index))


def joined_adjectives(reviews: Iterable[Parsed]) -> Iterator[tuple[Token, Token, int]]:
    """Each pair with 1 if they should agree, and -1 if a contrast or a negation says that they differ."""
    for review in reviews:
        words, chains = WORDS[review.language], review.language == "ja"
        for sentence in review.sentences:
            for token in sentence.tokens:
                head = sentence.tokens[token.head]
                if token.pos == head.pos == "ADJ" and (
                    token.dep == "conj" or (chains and token.dep in _UNSPACED_JOINS)
                ):
                    turns = _holds(sentence, token, words.contrasts) + sum(
                        _holds(sentence, each, words.negation) for each in (token, head)
                    )
                    # "Not cheap or ugly" negates both, and "too small" says nothing of "small".
                    unclear = _holds(sentence, token, ("or", "ili")) or any(
                        _holds(sentence, each, words.dominant_negative) for each in (token, head)
                    )
                    if not unclear:
                        yield head, token, (-1) ** turns
