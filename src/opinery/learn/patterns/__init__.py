"""Learns the engine `patterns` from labels by induction, expansion and tuning (Cruz et al. 2013, section 3.2)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from opinery.errors import OpineryError
from opinery.learn.lesson import Lesson
from opinery.learn.patterns.expanding import Conjunctions, Guess, from_wordnet, relatives
from opinery.learn.patterns.inducing import induce
from opinery.learn.patterns.labels import LabelReader, spelling
from opinery.learn.patterns.observing import Observer, new_words
from opinery.learn.patterns.tuning import Trial, Tuning, tune
from opinery.syntax.parsing import Parsed, Parser
from opinery.syntax.patterns import choosing, files
from opinery.syntax.patterns.resources import Parameter, Resources
from opinery.syntax.patterns.weighing import THRESHOLD
from opinery.syntax.phrasebook import key
from opinery.syntax.pipeline import run
from opinery.syntax.special import expressions
from opinery.syntax.spotting import SpotFeatures, feature_words
from opinery.text.wordlists import WORDS

_SWITCHES = "conjunctions", "wordnet"
_FOLDS = 5
_LEAST_TRIED = Parameter(THRESHOLD, 0.005)


def _switches(lesson: Lesson) -> set[str]:
    """The expansions that are on."""
    for option in sorted(lesson.options):
        if option.removeprefix("no-") not in _SWITCHES:
            names = " and ".join(_SWITCHES)
            raise OpineryError(f"The engine 'patterns' has no switch '{option.removeprefix('no-')}'. It has {names}.")
    if "wordnet" in lesson.options and lesson.language != "en":
        raise OpineryError(f"WordNet is English, and the labels are in '{lesson.language}'. Leave out --with wordnet.")
    usable = _SWITCHES if lesson.language == "en" else _SWITCHES[:1]
    return {name for name in usable if f"no-{name}" not in lesson.options}


def induced(lesson: Lesson, reviews: Sequence[Parsed], unlabelled: Sequence[Parsed] = ()) -> tuple[Resources, Tuning]:
    """The resources, with `reviews` as the parses of the lesson's; and the tuning, which serves any F-measure."""
    language, switches = lesson.language, _switches(lesson)
    listed = feature_words(lesson.taxonomy) if lesson.taxonomy else ()
    words = list({(key(word.term, language), word.feature): word for word in listed}.values())
    spot = SpotFeatures(words, language)
    labels = list(map(LabelReader(spot, language), reviews, lesson.reviews))
    if not any(labels):
        raise OpineryError(
            "No label has opinion words, which 'patterns' learns from. Mark them, or use --engine neural."
        )
    words += new_words(zip(reviews, labels, strict=True), spot)

    graph = Conjunctions([*reviews, *unlabelled] if "conjunctions" in switches else (), language)
    seeds = {term: Guess(1, "seed") for term in WORDS[language].positive_seeds}
    seeds |= {term: Guess(-1, "seed") for term in WORDS[language].negative_seeds}

    def guess(known: Mapping[str, float]) -> dict[str, Guess]:
        known = {**known, **{term: seed.orientation for term, seed in seeds.items() if term not in known}}
        return graph.guesses(known) | (from_wordnet(known) if "wordnet" in switches else {}) | seeds

    terms = {spelling(label.term.tokens, language) for each in labels for label in each} | seeds.keys()
    terms |= {word for term in terms for word, _ in relatives(term)} if "wordnet" in switches else set()
    observer = Observer({*terms, *graph.terms}, SpotFeatures(words, language), language)
    observed = list(map(observer, reviews, labels))

    def resources(without: int | None) -> Resources:
        kept = [each for place, each in enumerate(observed) if place % _FOLDS != without]
        return replace(induce(kept, words, guess), expressions=expressions(language))

    trials = []
    for fold in range(min(_FOLDS, len(reviews))):
        stages = choosing(replace(resources(fold), settings=[_LEAST_TRIED]), language)
        trials += [Trial(reviews[i], labels[i], run(stages, reviews[i])) for i in range(fold, len(reviews), _FOLDS)]
    tuning = tune(trials)
    return replace(resources(None), settings=tuning.settings(lesson.beta)), tuning


def learn(lesson: Lesson, folder: Path) -> None:
    """Write the resources into `folder`."""
    _switches(lesson)  # A wrong one is refused before the wait for the parser.
    parser = Parser.load(lesson.language, lesson.parser)
    opinions = [opinion for review in lesson.reviews for opinion in review.opinions]
    if wordless := sum(opinion.opinion is None for opinion in opinions):
        lesson.note(f"{wordless:,} of {len(opinions):,} labels have no opinion words, and teach 'patterns' nothing")
    lesson.note(f"Parsing {len(lesson.reviews) + len(lesson.unlabelled):,} reviews")
    reviews, unlabelled = (parser.parse([each.text for each in part]) for part in (lesson.reviews, lesson.unlabelled))
    lesson.note("Inducing and tuning")
    resources, tuning = induced(lesson, reviews, unlabelled)
    files.write(resources, folder)
    terms, patterns = {row.term for row in resources.lexicon}, {row.pattern for row in resources.patterns}
    lesson.note(
        f"Learnt {len(terms):,} terms, {len(resources.cues):,} cues and {len(patterns):,} patterns; "
        f"opinions need the confidence {tuning.threshold(lesson.beta):g}"
    )
