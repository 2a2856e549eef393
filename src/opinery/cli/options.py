"""The options that commands share. Each is the `Miner` setting of the same name."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from opinery.cli.terminal import Terminal


def _option(kind: Any, panel: str, help: str, *flags: str, metavar: str | None = None) -> Any:
    return Annotated[kind | None, typer.Option(*flags, help=help, metavar=metavar, rich_help_panel=panel)]


def _column(help: str) -> Any:
    return _option(str, "Columns (found from the header and the cells when not given)", help, metavar="COLUMN")


_OPTIONS = {
    "taxonomy": _option(Path, "Analysis", "Place opinions in this taxonomy.", metavar="FILE"),
    "domain": _option(
        Path, "Analysis", "Use this domain folder: its taxonomy, overrides and what it learnt.", metavar="DIR"
    ),
    "min_confidence": _option(
        float, "Analysis", "Drop opinions less sure than this. Default: 0.4, or as tuned.", metavar="NUMBER"
    ),
    "engine": _option(str, "Analysis", "neural (the default), patterns, pairs, opine or window.", metavar="NAME"),
    "language": _option(str, "Analysis", "Take every review to be in this language: en, hr or ja.", metavar="CODE"),
    "threads": _option(int, "Analysis", "Cores to use. Default: all, up to 8.", metavar="N"),
    "parser": _option(str, "Analysis", "Parse with this installed spaCy pipeline.", metavar="NAME"),
    "orientation": _option(str, "Analysis", "For the engine window: wordnet, sentiwordnet or pmi.", metavar="NAME"),
    "text": _column("The review."),
    "title": _column("Its title."),
    "id": _column("Its id."),
    "product": _column("The product."),
    "rating": _column("The rating."),
    "date": _column("The date."),
    "sheet": _option(str, "Reading", "The sheet of a workbook.", metavar="NAME"),
    "encoding": _option(str, "Reading", "The text encoding, such as cp1252.", metavar="NAME"),
    "rating_scale": _option(float, "Reading", "The top of the rating scale.", metavar="NUMBER"),
    "day_first": _option(bool, "Reading", "How to read a date such as 01/02/2024.", "--day-first/--month-first"),
    "explain": _option(bool, "Analysis", "Add the rules and rows behind each opinion.", "--explain"),
    "ray": _option(str, "Analysis", "Extract on this Ray cluster; local starts one.", metavar="ADDRESS"),
}
ALL = tuple(_OPTIONS)[:-2]
SCORING = ALL[:8]
LEARNING = "taxonomy", "domain", "engine", "language", "threads", "parser", "text"
PLACING = ALL[:3]
EXTRACTING = ALL[3:]
Command = Callable[..., None]


def with_miner(*names: str) -> Callable[[Command], Command]:
    """Gives a command these options. It is called with the `Miner` that they describe, and the `Terminal`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**values: Any) -> None:
            from opinery.miner import Miner

            settings = {name: value for name in names if (value := values.pop(name)) is not None}
            with Terminal() as terminal:
                command(Miner(**settings, progress=terminal.progress, note=terminal.note), terminal, **values)

        own = list(inspect.signature(command).parameters.values())[2:]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_OPTIONS[name])
            for name in names
        ]
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
        return run

    return decorate
