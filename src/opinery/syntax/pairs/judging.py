"""Decides whether a linked clue is an opinion on the product at all (Kobayashi et al. 2007), and of which polarity."""

from collections.abc import Iterator
from dataclasses import dataclass

from opinery.records import Reason
from opinery.syntax.filters import unreal_marker
from opinery.syntax.opine.clues import term_of
from opinery.syntax.opine.nouns import marker
from opinery.syntax.opine.phrases import subject
from opinery.syntax.pairs.lexicon import Lexicon
from opinery.syntax.pairs.linear import Classifier, Facts, above
from opinery.syntax.pairs.linking import LINK
from opinery.syntax.parsing import Parsed
from opinery.syntax.paths import ancestors
from opinery.syntax.pipeline import Draft, Phrase

# How the facts start that tell which aspect or feature it is, and so hold in one domain only.
DOMAIN_FACTS = ("aspect=", "pair=", "feature=", "aspect listed", "aspect's labels", "cue's labels")
_WINDOW = 3


def _surroundings(review: Parsed, clue: Phrase) -> Iterator[str]:
    sentence, word = review.sentences[clue.sentence], clue.head
    first, last, chain = clue.tokens[0].index, clue.tokens[-1].index, ancestors(sentence, word)
    yield from (f"before={token.lemma}" for token in sentence.tokens[max(first - _WINDOW, 0) : first])
    yield from (f"after={token.lemma}" for token in sentence.tokens[last + 1 : last + 1 + _WINDOW])
    yield from (f"role={word.pos} {word.dep}", f"governor={sentence.tokens[word.head].lemma}")
    yield from (f"has={child.dep} {child.lemma}" for child in sentence.children(word.index))
    yield from (f"under={token.dep}" for token in chain[1:])
    yield from above("depth", len(chain), (1, 2, 3, 4))
    yield from above("length", len(sentence.tokens), (5, 10, 20, 30))
    yield from above("sentence", clue.sentence, (0, 3, 10))
    if actor := next(filter(None, (subject(sentence, token) for token in chain[:3])), None):
        yield f"subject={actor.lemma}"
    for token in chain[:3]:
        yield from (
            f"clause has={child.lemma}" for child in sentence.children(token.index) if child.dep in ("mark", "aux")
        )
    if unreal_marker(review, clue):
        yield "unreal"


def opinionhood_facts(lexicon: Lexicon, review: Parsed, draft: Draft, clue: Phrase) -> Facts:
    term, cue = term_of(clue, review.language), lexicon.cue(draft)
    kind = "named" if draft.aspect else "implicit"
    facts = [kind, f"clue={term}", f"clue={term}, {kind}", f"feature={cue.feature if cue else 'unknown'}, {kind}"]
    facts += (fact for each in lexicon.clue_facts(draft, clue) for fact in (each, f"{each}, {kind}"))
    facts += [*_surroundings(review, clue), *(f"modifier={token.lemma}" for token in draft.modifiers)]
    facts += [f"clue={term}, negated", "negated"] if draft.negated else []
    facts += above("link", dict(draft.evidence).get(LINK, 0), (0.5, 0.7, 0.85, 0.95))
    if draft.aspect:
        sentence, noun = review.sentences[draft.aspect.sentence], draft.aspect.head
        facts += f"aspect={noun.lemma}", f"pair={noun.lemma}|{term}", *lexicon.aspect_facts(draft.aspect)
        facts.append(f"aspect role={noun.dep} {marker(sentence, noun)}".strip())
        facts += (
            f"aspect has={child.dep} {child.lemma}" for child in sentence.children(noun.index) if child != clue.head
        )
    elif cue:
        facts += above("cue's labels", cue.labels, (0, 1, 4, 16))
    return list(dict.fromkeys(facts))


def polarity_facts(lexicon: Lexicon, draft: Draft, clue: Phrase) -> Facts:
    """For the clue's side before any negation. It depends on the aspect: "cold pizza", "cold ice-cream"."""
    term = term_of(clue, lexicon.language)
    facts = [f"clue={term}", *lexicon.polarity_facts(draft, clue)]
    facts += [f"pair={draft.aspect.head.lemma}|{term}"] if draft.aspect else []
    facts += [f"on feature={draft.feature}|{term}"] if draft.feature else []
    facts += [f"clue={term}, negated"] if draft.negated else []
    return facts + [f"modifier={token.lemma}" for token in draft.modifiers]


@dataclass(frozen=True)
class Judge:
    """Its methods `opinionhood` and `orient` are stages."""

    lexicon: Lexicon
    is_opinion: Classifier
    is_positive: Classifier

    def opinionhood(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        """Sets `confidence`, and the feature and property that the labels gave such opinions."""

        def judged(draft: Draft, clue: Phrase) -> Draft:
            facts, cue = opinionhood_facts(self.lexicon, review, draft, clue), self.lexicon.cue(draft)
            chance = self.is_opinion(facts)
            reasons = [
                Reason("filter", "pairs/weights.csv: opinion", f"{chance:.0%} by {self.is_opinion.because(facts)}")
            ]
            if cue and cue.feature:
                reasons.append(Reason("spot", "pairs/cues.csv", f"'{cue.aspect or cue.opinion}' names {cue.feature}"))
            feature, about = (cue.feature, cue.property) if cue else ("", "")
            return draft.changed(*reasons, confidence=chance, feature=feature or None, property=about or None)

        return [judged(draft, draft.opinion) for draft in drafts if draft.opinion]

    def orient(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        """A clue that the labels mostly call neutral is neutral."""

        def oriented(draft: Draft, clue: Phrase) -> Draft:
            facts, row = polarity_facts(self.lexicon, draft, clue), self.lexicon.own.of(draft, clue).clue
            lean = 0 if row.neutral > row.positive + row.negative else 2 * self.is_positive(facts) - 1
            reason = Reason(
                "orient", "pairs/weights.csv: positive", f"{lean:+.2f} by {self.is_positive.because(facts)}"
            )
            return draft.changed(reason, orientation=lean)

        return [oriented(draft, draft.opinion) for draft in drafts if draft.opinion]
