"""The three tasks of Kobayashi et al. (2007), each beside its baseline. Their own corpus is not public."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.papers import Row, Split, shown, trees
from opinery.learn.pairs.clues import labels_on
from opinery.learn.pairs.training import chain_of, confirming
from opinery.records import PATH_SEPARATOR, Analysis, Opinion
from opinery.scoring import Counts, named_aspect, overlap
from opinery.syntax import counts
from opinery.syntax.opine.nouns import noun_phrases
from opinery.syntax.opine.phrases import link_by_rule
from opinery.syntax.pairs import linker, spotting
from opinery.syntax.pairs.judging import Judge
from opinery.syntax.pairs.model import Model
from opinery.syntax.parsing import Parsed
from opinery.syntax.pipeline import Draft, Phrase, run
from opinery.syntax.spotting import NOUNS, SpotFeatures

PAPER = {"opinion-hood": "50 / 45"}
Tally = dict[tuple[str, str], Counts]


def with_wholes(split: Split) -> Split:
    """TBOD labels no aspect-of. An aspect belongs here to its sentence's nearest word for a feature above it."""
    spot = SpotFeatures.of(split.taxonomy, "en", nouns_only=True)

    def completed(review: Parsed, label: Opinion) -> Opinion:
        if not (part := named_aspect(label) and Phrase.at(review, label.aspect)):
            return label
        above = [
            (abs(phrase.head.index - part.head.index), phrase.span(review.text), PATH_SEPARATOR in word.feature)
            for phrase, word in spot.mentions(review, part.sentence)
            if label.feature.startswith(word.feature + PATH_SEPARATOR) and not phrase.places & part.places
        ]
        _, span, is_part = min(above, key=lambda each: each[0], default=(0, None, False))
        return replace(label, aspect_of=(span,)) if is_part else replace(label, subject_span=span)

    def side(reviews: Sequence[Analysis]) -> list[Analysis]:
        found = zip(reviews, trees(reviews), strict=True)
        return [replace(r, opinions=tuple(completed(tree, label) for label in r.opinions)) for r, tree in found]

    return split._replace(train=side(split.train), test=side(split.test))


def _nearest_by_pmi(word: Phrase, nouns: Sequence[Phrase], seen: counts.Counts) -> Phrase | None:
    """The nearest noun that goes with the word more often than chance has it."""
    likely = (
        noun for noun in nouns if not noun.places & word.places and seen.pmi(noun.head.lemma, word.head.lemma) > 0
    )
    return min(likely, key=lambda noun: abs(noun.head.start - word.head.start), default=None)


def _scored(review: Parsed, ours: Sequence[Phrase | None], gold: Sequence[Phrase | None]) -> Counts:
    found, right = ({phrase.span(review.text) for phrase in side if phrase} for side in (ours, gold))
    return Counts(min(sum(any(overlap(a, b) for b in right) for a in found), len(right)), len(found), len(right))


def _by_rule(review: Parsed, draft: Draft, seen: counts.Counts) -> list[Phrase | None]:
    """The rules of `opine`. Where they find no noun, the nearest by PMI in the two sentences before."""
    found = [each.aspect for each in link_by_rule(review, [draft]) if each.aspect and each.aspect.head.pos in NOUNS]
    earlier = range(max(draft.opinion.sentence - 2, 0), draft.opinion.sentence)
    return found or [_nearest_by_pmi(draft.opinion, [n for i in earlier for n in noun_phrases(review, i)], seen)]


def _review(
    model: Model, review: Parsed, labels: Sequence[Opinion], seen: counts.Counts
) -> Iterator[tuple[str, str, Counts]]:
    link, drafts = linker(model), run(spotting(model.lexicon), review)
    linked = link.aspects(review, drafts)
    for draft in drafts:  # Given a clue that is labelled, what is it said of?
        if own := labels_on(draft.opinion, labels):
            gold = [Phrase.at(review, span) for span in map(named_aspect, own) if span]
            ours = [each.aspect for each in linked if each.opinion == draft.opinion]
            for method, found in ("baseline", _by_rule(review, draft, seen)), ("ours", ours):
                for task, same in (
                    ("aspect-evaluation within a sentence", True),
                    ("aspect-evaluation across sentences", False),
                ):
                    sides = (
                        [p for p in side if p and (p.sentence == draft.opinion.sentence) == same]
                        for side in (found, gold)
                    )
                    yield task, method, _scored(review, *sides)
    for aspect, whole in {chain[0]: chain[1:2] for chain in map(chain_of, labels) if chain}.items():
        if part := Phrase.at(review, aspect):
            gold = [Phrase.at(review, span) for span in whole]
            nearest = _nearest_by_pmi(part, noun_phrases(review, part.sentence), seen)
            yield "aspect-of", "baseline", _scored(review, [nearest], gold)
            yield "aspect-of", "ours", _scored(review, link.chains(review, [Draft(aspect=part)])[0].aspect_of[:1], gold)
    judged = Judge(model.lexicon, model.classifiers["opinion"], model.classifiers["positive"]).opinionhood(
        review, linked
    )
    for method, least in ("baseline", 0), ("ours", model.threshold):
        kept = [draft for draft in judged if draft.confidence >= least]
        right = {confirming(review, draft, labels, None) for draft in kept} - {None}
        yield "opinion-hood", method, Counts(len(right), len(kept), len(labels))


def rows(name: str, model: Model, train: Sequence[Analysis], test: Sequence[Analysis]) -> Iterator[Row]:
    seen = counts.Counts.of(trees(train))
    tally: Tally = defaultdict(Counts)
    for tree, review in zip(trees(test), test, strict=True):
        for task, method, found in _review(model, tree, review.opinions, seen):
            tally[task, method] += found
    for task in sorted({task for task, _ in tally}):
        if labels := tally[task, "ours"].gold:
            result = f"{shown(tally[task, 'ours'])} (baseline {shown(tally[task, 'baseline'])})"
            yield f"{name}: {task}, {labels:,} labels", PAPER.get(task, ""), result
