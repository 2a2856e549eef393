"""Gives each opinion its strength, from its words and the degree words on them."""

from collections.abc import Mapping

from opinery.discover.strength import general_strengths
from opinery.records import Reason
from opinery.syntax.parsing import Parsed
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Draft, Phrase
from opinery.text.wordlists import WORDS

# The steps of docs/labelling.md: mild, plain, strong and extreme.
_MILD, _PLAIN, _EXTREME = 0.2, 0.45, 0.95
_STEP = 0.25


class Grade:
    """A stage that sets `strength`, and takes "very" or "a bit" into the opinion's span. It runs after negation.

    `levels` are strengths by word, which come before the general ones of English.
    """

    def __init__(self, language: str, levels: Mapping[str, float] | None = None) -> None:
        words = WORDS[language]
        steps = [(word, _STEP) for word in words.intensifiers] + [(word, -_STEP) for word in words.hedges]
        self._steps = Phrasebook(steps, language)
        self._levels = {**(general_strengths() if language == "en" else {}), **(levels or {})}

    def _graded(self, review: Parsed, draft: Draft, opinion: Phrase) -> Draft:
        levels = (self._levels.get(token.form.lower()) or self._levels.get(token.lemma, 0) for token in opinion.tokens)
        strength = max(levels) or _PLAIN
        strength = _PLAIN if draft.negated else strength
        for token in review.sentences[opinion.sentence].children(opinion.head.index):
            near = 0 < opinion.tokens[0].index - token.index <= 2
            if near and (steps := self._steps.get(token.form) or self._steps.get(token.lemma)):
                # "Not very good" is milder than "not good".
                strength += -abs(steps[0]) if draft.negated else steps[0]
                reason = Reason("modify", "word list", f"'{token.form}' changes the strength")
                draft = draft.changed(reason, modifiers=(*draft.modifiers, token))
        return draft.changed(strength=min(max(strength, _MILD), _EXTREME))

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return [self._graded(review, draft, draft.opinion) if draft.opinion else draft for draft in drafts]
