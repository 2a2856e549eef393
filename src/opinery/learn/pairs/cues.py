"""Counts which feature and property the labels give each aspect, and each opinion word that stands without one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from opinery.domain.taxonomy import Taxonomy
from opinery.learn.pairs.clues import Labelled, majority
from opinery.records import Opinion
from opinery.scoring import named_aspect
from opinery.syntax.opine.clues import Clues
from opinery.syntax.opine.phrases import with_verb
from opinery.syntax.pairs.lexicon import Cue, cue_keys
from opinery.syntax.parsing import Parsed
from opinery.syntax.phrasebook import key
from opinery.syntax.pipeline import Draft, Phrase
from opinery.syntax.spotting import feature_words
from opinery.text.terms import term


def _drafts(review: Parsed, label: Opinion, clues: Clues) -> Iterator[Draft]:
    """The label as the engine would find it, with its likeliest clue."""
    named, said = named_aspect(label), label.opinion and Phrase.at(review, label.opinion)
    aspect = Phrase.at(review, named) if named else None
    inside = [clue for clue in clues.phrases(review, said.sentence) if clue.places & said.places] if said else []
    clue = max(inside, key=lambda clue: sum(clues.of(Draft(), clue)[:2]), default=None)
    if aspect or (clue and not named):
        yield from with_verb(review, [Draft(aspect=aspect, opinion=clue)])


def count_cues(examples: Sequence[Labelled], clues: Clues, taxonomy: Taxonomy | None) -> list[Cue]:
    """An aspect gets a row with an opinion word only where that word changes its feature."""
    language = clues.language
    found: dict[tuple[str, str], list[Opinion]] = defaultdict(list)
    for review, labels in examples:
        for label in labels:
            for draft in _drafts(review, label, clues):
                for each in dict.fromkeys(cue_keys(draft, language)[: 2 if draft.aspect else None]):
                    found[each].append(label)
    words = reversed(list(feature_words(taxonomy))) if taxonomy else ()
    listed = {(key(term(word.term, language), language), ""): word.feature for word in words}
    cues = {each: Cue(*each, 0, feature) for each, feature in listed.items()}
    for (aspect, opinion), labels in sorted(found.items()):
        feature = majority([label.feature for label in labels]) or listed.get((aspect, opinion), "")
        # An aspect's property depends on what is said of it.
        about = majority([label.property for label in labels]) if opinion else ""
        plain = cues.get((aspect, ""))
        if not (aspect and opinion and plain) or (len(labels) > 1 and feature != plain.feature):
            cues[aspect, opinion] = Cue(aspect, opinion, len(labels), feature, about)
    return sorted(cues.values())
