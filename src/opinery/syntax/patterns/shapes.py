"""Spells the patterns that a sentence shows, in the same way for learning and for extracting.

Each function gives its spellings from the most exact to the loosest.
"""

from opinery.syntax.parsing import Sentence, Token
from opinery.syntax.paths import path, pattern
from opinery.syntax.patterns.resources import AFTER, BEFORE, BETWEEN, ROLE, TO_OPINION
from opinery.syntax.pipeline import Phrase

Spellings = tuple[str, ...]
_MOST_STEPS = 4
_MOST_BETWEEN = 7
_FARTHEST = 100  # It bounds the work on a text without sentence ends.
_JOIN_DISTANCE = 3
_BY_LEMMA = frozenset({"ADP", "CCONJ", "PUNCT"})
_OPEN = frozenset({"ADJ", "NOUN", "NUM", "PROPN", "VERB", "X"})
_PASSED_OVER = frozenset({"ADV", "PART"})


def _plain(spelt: str) -> str:
    """Without the distinctions that small parsers often get wrong."""
    return spelt.replace("PROPN", "NOUN").replace("nsubj:pass", "nsubj")


def route(sentence: Sentence, source: Token, target: Token) -> Spellings:
    """The dependency path: "NOUN <nsubj ADJ", then "* <nsubj *". Nothing for tokens that are far apart in the tree."""
    steps = path(sentence, source, target, _MOST_STEPS)
    if steps is None or len(steps) > _MOST_STEPS:
        return ()
    exact = _plain(pattern(source, steps))
    return exact, " ".join(part if place % 2 else "*" for place, part in enumerate(exact.split()))


def _between(sentence: Sentence, aspect: Phrase, opinion: Phrase) -> Spellings:
    """What stands between them in the text, which holds where the parse is wrong: "FEATURE AUX OPINION"."""
    follows = aspect.tokens[0].index < opinion.tokens[0].index
    first, second = (aspect, opinion) if follows else (opinion, aspect)
    tokens = sentence.tokens[first.tokens[-1].index + 1 : second.tokens[0].index]
    if len(tokens) > _MOST_BETWEEN:
        return ()
    kept = (token for token in tokens if token.pos not in _PASSED_OVER and token.form != "-")
    middle = [token.lemma if token.pos in _BY_LEMMA else token.pos for token in kept]
    return (_plain(" ".join(("FEATURE", *middle, "OPINION") if follows else ("OPINION", *middle, "FEATURE"))),)


def _role(sentence: Sentence, head: Token, opinion: Phrase) -> Spellings:
    """What the feature word does in its sentence: "obj of have after OPINION", then "obj after OPINION"."""
    dep, side = _plain(head.dep), f"{'before' if head.index < opinion.tokens[0].index else 'after'} OPINION"
    cases = (f"{dep} with {child.lemma}" for child in sentence.children(head.index) if child.dep == "case")
    exact = next(cases, f"obj of {sentence.tokens[head.head].lemma}" if dep == "obj" else None)
    return (f"{exact} {side}", f"{dep} {side}") if exact else (f"{dep} {side}",)


def link(sentence: Sentence, aspect: Phrase, opinion: Phrase) -> dict[str, Spellings]:
    """The patterns of each kind between feature words and opinion words; none if they overlap or are far apart."""
    gap = max(aspect.tokens[0].index - opinion.tokens[-1].index, opinion.tokens[0].index - aspect.tokens[-1].index)
    if not 0 < gap <= _FARTHEST:
        return {}
    head = aspect.head
    tree, between = route(sentence, head, opinion.head), _between(sentence, aspect, opinion)
    return {TO_OPINION: tree, BETWEEN: between, ROLE: _role(sentence, head, opinion)} if tree or between else {}


def beside(sentence: Sentence, term: Phrase) -> dict[str, Spellings]:
    """The words on either side of a term: "very OPINION", then "ADV OPINION"; "OPINION than", then "OPINION ADP"."""

    def spelt(index: int) -> Spellings:
        if not 0 <= index < len(sentence.tokens):
            return ("EDGE",)
        token = sentence.tokens[index]
        return (token.pos,) if token.pos in _OPEN else (token.form.lower(), token.pos)

    return {
        BEFORE: tuple(f"{word} OPINION" for word in spelt(term.tokens[0].index - 1)),
        AFTER: tuple(f"OPINION {word}" for word in spelt(term.tokens[-1].index + 1)),
    }


def around(sentence: Sentence, cue: Phrase) -> Spellings:
    """What a cue is said of: "ADJ <root >nsubj they" or "ADJ <amod NOUN", then "ADJ <amod"."""
    head = cue.head
    loose = _plain(f"{head.pos} <{head.dep}")
    for child in sentence.children(head.index):
        if child.dep.startswith("nsubj"):
            return f"{loose} >nsubj {child.lemma if child.pos == 'PRON' else _plain(child.pos)}", loose
    return f"{loose} {'ALONE' if head.dep == 'root' else _plain(sentence.tokens[head.head].pos)}", loose


def neighbours(sentence: Sentence, opinion: Phrase, aspect: Phrase | None) -> list[tuple[Token, Spellings]]:
    """The tokens near the opinion words that might be more of them, each with the exact path to it."""
    first, last = opinion.tokens[0].index, opinion.tokens[-1].index
    taken = aspect.tokens if aspect and aspect.sentence == opinion.sentence else ()
    found = []
    for side in sentence.tokens[:first][: -_JOIN_DISTANCE - 1 : -1], sentence.tokens[last + 1 :][:_JOIN_DISTANCE]:
        for token in side:
            if token in taken or token.pos in ("PUNCT", "CCONJ"):
                break
            found.append((token, route(sentence, opinion.head, token)[:1]))
    return found
