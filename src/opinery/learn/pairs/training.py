"""Trains the classifiers of `pairs`, and chooses its threshold.

Each review is described with a lexicon and a linker that were made without it, so that the classifiers learn how far
those can be trusted on new text.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from opinery.learn.pairs.clues import Labelled, labels_on
from opinery.learn.pairs.fitting import Example, fit
from opinery.records import Opinion, Span
from opinery.scoring import Counts, named_aspect, overlap
from opinery.syntax.pairs import linker, spotting
from opinery.syntax.pairs.cooccurrence import Statistics
from opinery.syntax.pairs.judging import DOMAIN_FACTS, opinionhood_facts, polarity_facts
from opinery.syntax.pairs.lexicon import Lexicon, lean_facts
from opinery.syntax.pairs.linear import Classifier
from opinery.syntax.pairs.linking import Candidate, Pairing
from opinery.syntax.pairs.model import Model
from opinery.syntax.parsing import Parsed
from opinery.syntax.pipeline import Draft, Phrase, run

FOLDS = 4
FREEDOM = {"within": 0.3, "across": 0.3, "whole": 0.3, "opinion": 0.1, "positive": 1.0}
_RELATIONS = ("within", "across", "whole")
# They keep the general clues' sides where the labels are few, or all of one polarity.
_PLAIN_SIDES = [([*lean_facts("general", side, 1 - side)], bool(side)) for side in (0, 1)] * 5
Examples = dict[str, list[Example]]


def _answered(review: Parsed, candidates: Sequence[Candidate], right: Sequence[Span | None]) -> list[Example]:
    return [(facts, any(overlap(noun.span(review.text), span) for span in right)) for noun, facts in candidates]


def chain_of(label: Opinion) -> list[Span]:
    """The label's aspect and what it belongs to, up to the product."""
    aspect = named_aspect(label)
    product = [label.subject_span] if label.subject_span and not overlap(label.subject_span, aspect) else []
    return [aspect, *label.aspect_of, *product] if aspect else []


def _relations(example: Labelled, drafts: Sequence[Draft], pairing: Pairing) -> Iterator[tuple[str, list[Example]]]:
    review, labels = example
    for clue in (draft.opinion for draft in drafts if draft.opinion):
        if aspects := [named_aspect(label) for label in labels_on(clue, labels)]:
            within = _answered(review, pairing.within(clue), aspects)
            yield "within", within
            if not any(answer for _, answer in within):
                yield "across", _answered(review, pairing.earlier(clue), aspects)
    steps = {span: chain[place + 1 : place + 2] for chain in map(chain_of, labels) for place, span in enumerate(chain)}
    for span, above in steps.items():
        if part := Phrase.at(review, span):
            yield "whole", _answered(review, pairing.wholes(part), above)


def confirming(review: Parsed, draft: Draft, labels: Sequence[Opinion], feature: str | None) -> Opinion | None:
    """The label with the draft's words, and with its aspect or else its feature."""
    aspect = draft.aspect and draft.aspect.span(review.text)
    found = labels_on(draft.opinion, labels) if draft.opinion else []
    return next(
        (each for each in found if overlap(aspect, named_aspect(each)) or (feature and feature == each.feature)), None
    )


def _judgements(example: Labelled, drafts: Sequence[Draft], lexicon: Lexicon) -> Iterator[tuple[str, list[Example]]]:
    """A clue with the aspect that the linker gave it is a negative example of an opinion unless a label confirms it."""
    review, labels = example
    for draft in drafts:
        if clue := draft.opinion:
            feature = (cue := lexicon.cue(draft)) and cue.feature
            label = confirming(review, draft, labels, feature)
            yield "opinion", [(opinionhood_facts(lexicon, review, draft, clue), label is not None)]
            if label and label.polarity != "neutral" and not draft.dominant:
                facts = polarity_facts(lexicon, draft.changed(feature=feature), clue)
                yield "positive", [(facts, (label.polarity == "positive") != draft.negated)]


def _fitted(name: str, parts: Sequence[Examples], without: int | None = None) -> Classifier:
    examples = [each for fold, part in enumerate(parts) if fold != without for each in part[name]]
    return fit(examples + _PLAIN_SIDES if name == "positive" else examples, FREEDOM[name])


def _threshold(parts: Sequence[Examples], labels: int, beta: float) -> float:
    """The one with the best F-measure, where each fold is scored by a classifier that has not seen it."""
    scored = []
    for fold, part in enumerate(parts):
        classifier = _fitted("opinion", parts, fold)
        scored += [(classifier(facts), answer) for facts, answer in part["opinion"]]
    scored.sort(reverse=True)
    right = accumulate(answer for _, answer in scored)
    scores = (
        (Counts(n, kept, labels).f(beta), chance)
        for kept, (n, (chance, _)) in enumerate(zip(right, scored, strict=True), 1)
    )
    return round(min(max(max(scores, default=(0, 0.5))[1], 0.1), 0.9), 2)


def train(
    examples: Sequence[Labelled],
    lexicon_of: Callable[[Sequence[Labelled]], Lexicon],
    statistics: Statistics,
    groups: Collection[str],
    beta: float,
) -> Model:
    folds = [examples[fold::FOLDS] for fold in range(FOLDS)]
    lexicons = [lexicon_of([each for n, each in enumerate(examples) if n % FOLDS != fold]) for fold in range(FOLDS)]
    spotted = [
        [run(stages, review) for review, _ in fold] for fold, stages in zip(folds, map(spotting, lexicons), strict=True)
    ]
    parts: list[Examples] = [{name: [] for name in FREEDOM} for _ in folds]
    for fold, part in enumerate(parts):
        for example, drafts in zip(folds[fold], spotted[fold], strict=True):
            pairing = Pairing(example.review, drafts, lexicons[fold], statistics, groups)
            for name, found in _relations(example, drafts, pairing):
                part[name] += found
    model = Model(lexicon_of(examples), statistics, {name: _fitted(name, parts) for name in _RELATIONS}, groups)
    for fold, part in enumerate(parts):
        unseen = {**model.classifiers, **{name: _fitted(name, parts, fold) for name in ("within", "across")}}
        link = linker(replace(model, lexicon=lexicons[fold], classifiers=unseen))
        for example, drafts in zip(folds[fold], spotted[fold], strict=True):
            for name, found in _judgements(example, link.aspects(example.review, drafts), lexicons[fold]):
                part[name] += found
        if "lexical" not in groups:
            general = (
                ([fact for fact in facts if not fact.startswith(DOMAIN_FACTS)], y) for facts, y in part["opinion"]
            )
            part["opinion"] = list(general)
    labels = sum(label.opinion is not None for example in examples for label in example.labels)
    judging = {name: _fitted(name, parts) for name in ("opinion", "positive")}
    return replace(model, classifiers={**model.classifiers, **judging}, threshold=_threshold(parts, labels, beta))
