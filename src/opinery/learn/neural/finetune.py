"""Fine-tunes a model on a user's labels, and keeps it only if it beats the one that it started from."""

import shutil
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch

from opinery import scoring
from opinery.errors import OpineryError
from opinery.learn.lesson import Lesson
from opinery.learn.neural import loading, partial
from opinery.learn.neural.examples import Example
from opinery.learn.neural.export import export, save_decoding
from opinery.learn.neural.goal import Goal
from opinery.learn.neural.network import Network
from opinery.learn.neural.swaps import swaps
from opinery.learn.neural.training import train
from opinery.learn.neural.tuning import Guides, Trial
from opinery.neural.decode import Decoding
from opinery.neural.engine import NeuralEngine
from opinery.neural.guide import Guide
from opinery.neural.models import FILES, shipped
from opinery.records import Analysis

_LEAST_REVIEWS = 5
_DEV_SHARE = 7  # One part in so many.
_WORDS_TO_READ = 400_000
_FEWEST_EPOCHS, _MOST_EPOCHS, _MOST_EPOCHS_ANEW = 3, 8, 14
_SMALL = 400  # An encoder's width, up to which it takes the higher rates.
# Where F1 usually peaks. For a true probability that is at half the F1; the raw confidence is too sure.
_CALIBRATED_THRESHOLD, _RAW_THRESHOLD = 0.35, 0.5
_MOSTLY_LISTED = 0.85


def _split(lesson: Lesson) -> tuple[Sequence[Analysis], Sequence[Analysis]]:
    if lesson.dev:
        return lesson.reviews, lesson.dev
    labelled = len(scoring.review_groups([review for review in lesson.reviews if review.opinions]))
    if labelled < _LEAST_REVIEWS:
        raise OpineryError(
            f"Only {labelled} different reviews have labels, and some are held out. Label at least {_LEAST_REVIEWS}."
        )
    splits = scoring.folds(lesson.reviews, min(_DEV_SHARE, labelled))
    return next(split for split in splits if any(review.opinions for review in split[1]))


def _train(network: Network, examples: Sequence[Example], lesson: Lesson) -> None:
    words = sum(len(example.forms) for example in examples)
    # New heads take longer to settle than trained ones.
    epochs = min(max(round(_WORDS_TO_READ / words), _FEWEST_EPOCHS), _MOST_EPOCHS_ANEW if lesson.base else _MOST_EPOCHS)
    rate, head_rate = (1.5e-4, 2e-3) if network.encoder.config.hidden_size <= _SMALL else (5e-5, 7e-4)
    batch_words = min(20 + words // 8, 300 + words // 300, 800)  # Few labels still need enough steps.
    torch.set_num_threads(lesson.threads or torch.get_num_threads())
    began = time.monotonic()
    steps = train(network, examples, epochs=epochs, rate=rate, head_rate=head_rate, batch_words=batch_words)
    try:
        for epoch, loss in enumerate(steps, 1):
            left = (time.monotonic() - began) / epoch * (epochs - epoch)
            lesson.note(f"Epoch {epoch} of {epochs}: loss {loss:.3f}, {left:.0f} s left")
    except (torch.OutOfMemoryError, torch.AcceleratorError) as error:
        cause = str(error).splitlines()[0].partition(".")[0]
        raise OpineryError(f"The GPU failed ({cause}). Set CUDA_VISIBLE_DEVICES= to learn on the CPU.") from None


def _untuned(reviews: Sequence[Analysis], features: tuple[str, ...], guides: Guides) -> Decoding:
    """If nearly all labelled aspects are words of the taxonomy, the user labels no others, and trusts those."""
    named = [guides(r.language or "en").unlisted(label) for r in reviews for label in r.opinions if label.aspect]
    listed = bool(features and named) and 1 - sum(named) / len(named) > _MOSTLY_LISTED
    calibration = 1.0, -0.5, 1.0, 1.0, 0.0, 0.0, 1.0, 2.5 * listed, 0.0, 0.0, 0.0
    return Decoding(0.2, calibration=calibration, features=features, taxonomy_weight=300 if listed else 10)


def _tuned(trial: Trial, decoding: Decoding) -> Decoding:
    decoding = trial.best(trial.with_threshold(decoding, _RAW_THRESHOLD), "implicit_weight", (1.0, 0.5, 2.0))
    if decoding.features:
        decoding = trial.best(decoding, "taxonomy_weight", (decoding.taxonomy_weight, 30, 1))
    calibrated = trial.calibrated(decoding)
    return trial.with_threshold(calibrated, _RAW_THRESHOLD if calibrated is decoding else _CALIBRATED_THRESHOLD)


def learn(lesson: Lesson, folder: Path) -> None:
    """Write a model into `folder`: the fine-tuned one, or else the starting one with a tuned threshold."""
    reviews, dev = _split(lesson)
    goal, guides = Goal.of(lesson.reviews, lesson.beta), cache(lambda language: Guide(lesson.taxonomy, language))
    start = lesson.start or shipped(lesson.language)
    network = Network.from_encoder(lesson.base) if lesson.base else loading.load(start)
    lesson.note(f"Learning from {len(reviews):,} reviews, and tuning on {len(dev):,} others")

    first = NeuralEngine.load(start)
    learnt = [] if lesson.base else guides(lesson.language).current(first.decoding.features)
    paths = tuple(lesson.taxonomy.features) if lesson.taxonomy else ()
    features = paths if len(paths) > 1 and (goal.features or any(learnt)) else ()
    coverage = partial.coverage_of(lesson.reviews, goal, features)
    network.widen(features, learnt)
    swapped = swaps(reviews, lesson.taxonomy, guides) if lesson.taxonomy and features else []
    _train(network, partial.examples([*reviews, *swapped], goal, coverage, first, guides), lesson)
    export(network, folder)

    before, after = Trial(first, dev, goal, guides), Trial(NeuralEngine.load(folder), dev, goal, guides)
    fallback = max(first.decoding, before.with_threshold(first.decoding, _RAW_THRESHOLD), key=before.score)
    decoding = _tuned(after, _untuned(reviews, features, guides))
    old, new = before.measures(first.decoding), after.measures(decoding)
    for name in old:
        lesson.note(f"On the held-out reviews, {name} F{lesson.beta:g}: {old[name]:.3f} before, {new[name]:.3f} after")
    if after.score(decoding) <= before.score(fallback):
        lesson.note(
            "Training did not beat the starting model, which is kept with a tuned threshold. Label more reviews."
        )
        decoding = fallback
        for name in FILES:
            shutil.copyfile(start / name, folder / name)
    save_decoding(decoding, folder)
