"""The commands that score an engine on labels and check the labels, and how they print."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opinery.cli.options import SCORING, with_miner
from opinery.cli.terminal import Terminal, printable
from opinery.records import PATH_SEPARATOR, Opinion, leaf

if TYPE_CHECKING:
    from opinery.learn.checks import Finding
    from opinery.learn.evaluation import Evaluation, Score
    from opinery.miner import Miner

LabelPaths = Annotated[list[Path], typer.Argument(metavar="LABELS...", help="Label files, or folders of them.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print everything as JSON.")]
_TITLES = {
    "recognition": "Recognition",
    "exact_triplet": "Triplet, exact",
    "overlap_triplet": "Triplet, overlap",
    "quad": "Quad, exact",
    "aspect": "Aspect and polarity",
    "implicit": "Implicit aspects",
}
_FEATURES = 15
_MOSTLY = 0.5


def _say(*lines: str) -> None:
    print(*map(printable, lines), sep="\n")


def _counted(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in counts)


def _interval(score: "Score", rate: str) -> str:
    return "{:.3f} to {:.3f}".format(*score.intervals[rate]) if rate in score.intervals else ""


def _table(heading: str, scores: Mapping[str, "Score"]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    numbers = (Column(name, justify="right", no_wrap=True) for name in ("Labels", "P", "R", "F0.5", "F1"))
    table = Table(Column(heading, overflow="fold"), *numbers, Column("F1, 95%", no_wrap=True), box=None, pad_edge=False)
    for name, score in scores.items():
        rates = (f"{score.rates[rate]:.3f}" for rate in ("precision", "recall", "f0.5", "f1"))
        table.add_row(Text(printable(name)), f"{score.counts.gold:,}", *rates, _interval(score, "f1"))
    print()
    Console().print(table)


def _below_root(path: str) -> str:
    return path.partition(PATH_SEPARATOR)[2] or path


def _described(opinion: Opinion) -> str:
    parts = (
        opinion.polarity,
        f'"{opinion.opinion.text}"' if opinion.opinion else None,
        f'of "{opinion.aspect.text}"' if opinion.aspect else None,
        opinion.feature and f"on {_below_root(opinion.feature)}",
    )
    return " ".join(filter(None, parts))


def _show(evaluation: "Evaluation", errors: int) -> None:
    _say(f"{evaluation.labels:,} labels in {evaluation.reviews:,} texts")
    if scores := {title: evaluation.measures[name] for name, title in _TITLES.items() if name in evaluation.measures}:
        _table("Measure", scores)
    if polarity := evaluation.measures.get("polarity"):
        interval = _interval(polarity, "accuracy")
        found = f"{polarity.counts.gold:,} labels found"
        _say("", f"Polarity accuracy: {polarity.rates['accuracy']:.3f}{interval and f' ({interval})'} on the {found}")
    if features := list(evaluation.features.items()):
        shared = Counter(map(leaf, evaluation.features))
        names = {path: leaf(path) if shared[leaf(path)] == 1 else _below_root(path) for path in evaluation.features}
        _table("Feature", {names[path]: score for path, score in features[:_FEATURES]})
        if len(features) > _FEATURES:
            _say(f"and {len(features) - _FEATURES:,} more features in --json")
    if evaluation.errors:
        _say("", f"Errors: {_counted(Counter(error.kind for error in evaluation.errors).most_common())}")
    for error in evaluation.sample(errors):
        sides = ("label:    ", error.label), ("predicted:", error.predicted)
        _say("", f"{error.kind}, review {error.review_id}: {error.quote}")
        _say(*(f"  {side} {_described(opinion)}" for side, opinion in sides if opinion))


@with_miner(*SCORING)
def evaluate(
    miner: "Miner",
    terminal: Terminal,
    labels: LabelPaths,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Split by review, and score each fold after learning from the rest.")
    ] = None,
    as_json: AsJson = False,
    errors: Annotated[int, typer.Option(metavar="N", min=0, help="How many errors to list.")] = 10,
) -> None:
    """Score an engine against labels."""
    evaluation = miner.evaluate(labels, folds=folds)
    if evaluation.skipped:
        terminal.note(f"The engine could not read {evaluation.skipped:,} reviews, so their labels count as missed")
    if evaluation.off_labels > _MOSTLY:
        terminal.note(
            f"{evaluation.off_labels:.0%} of the predictions are on features that no label has. "
            "Give the taxonomy words, or learn the features from labels with 'opinery learn' or --folds."
        )
    if as_json:
        print(json.dumps(evaluation.to_dict(errors), indent=2))
    else:
        _show(evaluation, errors)


def _list(findings: Sequence["Finding"], hints: int) -> None:
    kinds = Counter(finding.kind for finding in findings)
    for kind in kinds:
        found = sorted((finding for finding in findings if finding.kind == kind), key=lambda finding: -finding.weight)
        # Only hints have weights: what a reader could not use is always listed in full.
        shown = found[:hints] if found[0].weight else found
        for finding in shown:
            review = f"review {finding.review_id}" if finding.review_id else None
            _say(f"{', '.join(map(str, filter(None, (finding.origin, review))))}: {kind}: {finding.message}")
            if finding.quote:
                _say(f"    {finding.quote}")
        if len(shown) < len(found):
            _say(f"and {len(found) - len(shown):,} more of the kind '{kind}': raise --hints, or use --json")
        print()
    broken = sum(finding.broken for finding in findings)
    _say(f"{broken:,} broken. Found: {_counted(kinds.items())}" if findings else "Nothing found.")


@with_miner(*SCORING)
def check(
    miner: "Miner",
    terminal: Terminal,
    labels: LabelPaths,
    as_json: AsJson = False,
    hints: Annotated[int, typer.Option(metavar="N", min=0, help="How many hints of each kind to list.")] = 20,
) -> None:
    """Find labels that are broken, inconsistent or probably missing. Only broken ones make it fail."""
    findings = miner.check(labels)
    if as_json:
        print(json.dumps([finding.to_dict() for finding in findings], indent=2))
    else:
        _list(findings, hints)
    if any(finding.broken for finding in findings):
        raise typer.Exit(1)
