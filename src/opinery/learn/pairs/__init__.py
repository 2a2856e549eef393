"""Learns the engine `pairs` from labels, and from any unlabelled reviews beside them."""

from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from opinery.errors import OpineryError
from opinery.learn.lesson import Lesson
from opinery.learn.pairs.clues import Labelled, count_clues
from opinery.learn.pairs.cues import count_cues
from opinery.learn.pairs.statistics import gather, rated_clues
from opinery.learn.pairs.training import train
from opinery.syntax.opine.clues import Clues
from opinery.syntax.opine.features import product_nouns
from opinery.syntax.opine.frames import Frame
from opinery.syntax.pairs.facts import GROUPS
from opinery.syntax.pairs.lexicon import Lexicon
from opinery.syntax.pairs.model import Model
from opinery.syntax.parsing import Parsed, Parser

_ENOUGH_LABELS = 200


def _groups(lesson: Lesson) -> list[str]:
    """The groups of facts that are on."""
    for name in sorted({option.removeprefix("no-") for option in lesson.options} - {*GROUPS}):
        raise OpineryError(f"The engine 'pairs' has no switch '{name}'. It has: {', '.join(GROUPS)}.")
    if groups := [group for group in GROUPS if f"no-{group}" not in lesson.options]:
        return groups
    raise OpineryError(f"--without leaves 'pairs' nothing to learn from. Keep one of: {', '.join(GROUPS)}.")


def trained(lesson: Lesson, reviews: Sequence[Parsed], unlabelled: Sequence[Parsed] = ()) -> Model:
    """The model, with `reviews` and `unlabelled` as the parses of the lesson's."""
    language, general = lesson.language, Clues.general(lesson.language)
    rated = rated_clues(unlabelled, [review.rating for review in lesson.unlabelled], language)

    def lexicon(examples: Sequence[Labelled]) -> Lexicon:
        clues = [*rated, *count_clues(examples, language)]
        return Lexicon(clues, count_cues(examples, Clues([*general.rows, *clues], language), lesson.taxonomy), language)

    examples = [Labelled(tree, review.opinions) for tree, review in zip(reviews, lesson.reviews, strict=True)]
    with threadpool_limits(1):  # The same labels then give the same files on any number of cores.
        statistics = gather([*reviews, *unlabelled], Frame(general, product_nouns(lesson.taxonomy, language)))
        return train(examples, lexicon, statistics, _groups(lesson), lesson.beta)


def learn(lesson: Lesson, folder: Path) -> None:
    """Write the model into `folder`."""
    _groups(lesson)  # A wrong switch is refused before the wait for the parser.
    opinions = [opinion for review in lesson.reviews for opinion in review.opinions]
    worded = sum(opinion.opinion is not None for opinion in opinions)
    if not worded:
        raise OpineryError("No label has opinion words, which 'pairs' learns from. Mark them, or use --engine neural.")
    if worded < len(opinions):
        lesson.note(f"{len(opinions) - worded:,} of {len(opinions):,} labels have no opinion words to learn from")
    if worded < _ENOUGH_LABELS:
        lesson.note(f"{worded} labels are few: 'pairs' needs about {_ENOUGH_LABELS}, and 'opine' needs none")
    parser = Parser.load(lesson.language, lesson.parser)
    lesson.note(f"Parsing {len(lesson.reviews) + len(lesson.unlabelled):,} reviews")
    reviews, unlabelled = (parser.parse([each.text for each in part]) for part in (lesson.reviews, lesson.unlabelled))
    lesson.note("Training")
    model = trained(lesson, reviews, unlabelled)
    if not model.classifiers["opinion"].weights:
        raise OpineryError(f"{worded} labels are too few for 'pairs' to find any again. Label more, or use 'opine'.")
    model.save(folder)
    clues, cues = len(model.lexicon.own.rows), len(model.lexicon.cues)
    lesson.note(f"Learnt {clues:,} clues and {cues:,} cues; opinions need the confidence {model.threshold:g}")
