"""The commands."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from opinery import __version__
from opinery.cli.labels import check, evaluate
from opinery.cli.options import ALL, EXTRACTING, LEARNING, PLACING, with_miner
from opinery.cli.serve import serve
from opinery.cli.terminal import Terminal
from opinery.records import json_line

if TYPE_CHECKING:
    from opinery.miner import Miner

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Files of reviews; - is standard input.")]
By = Annotated[str | None, typer.Option(metavar="COLUMN", help="Compare by this column instead of by product.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def opinery(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """What customers praise and complain about, feature by feature, with counts and quotes."""


@app.command()
@with_miner(*ALL, "ray")
def mine(
    miner: "Miner",
    terminal: Terminal,
    files: Files,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="RUN", help="The run folder to write or resume.")],
    by: By = None,
) -> None:
    """Turn reviews into a report. The same command resumes a stopped run, or adds new reviews."""
    terminal.show(miner.mine(files, output, by=by))


@app.command()
@with_miner(*ALL, "explain")
def extract(miner: "Miner", terminal: Terminal, files: Files) -> None:
    """Print each review's opinions as a line of JSON."""
    for analysis in miner.extract_files(files):
        sys.stdout.buffer.write(json_line(analysis.to_dict()).encode() + b"\n")
    sys.stdout.flush()


@app.command()
@with_miner("min_confidence", *EXTRACTING)
def discover(
    miner: "Miner",
    terminal: Terminal,
    files: Files,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DOMAIN", help="The domain folder to write.")],
    interactive: Annotated[bool, typer.Option("--interactive", help="Accept or refuse each feature word.")] = False,
) -> None:
    """Find a taxonomy, strength scales and a lexicon in unlabelled reviews."""
    domain = miner.discover(files, output, ask=terminal.ask if interactive else None)
    print(*(domain.taxonomy.features if domain.taxonomy else ()), f"\nDomain: {output}", sep="\n")


@app.command()
@with_miner(*LEARNING)
def learn(
    miner: "Miner",
    terminal: Terminal,
    labels: Annotated[list[Path], typer.Argument(metavar="LABELS...", help="Files or folders of labels.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DOMAIN", help="The domain folder to write.")],
    favour: Annotated[Literal["balance", "precision"], typer.Option(help="Tune for F1, or for F0.5.")] = "balance",
    base: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Start from this Hugging Face encoder (neural).")
    ] = None,
    dev: Annotated[
        list[Path] | None, typer.Option(metavar="LABELS", help="Tune on these, and hold out no others (neural).")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="More reviews to count words in (patterns, pairs).")
    ] = None,
    on: Annotated[
        list[str] | None, typer.Option("--with", metavar="NAME", help="Switch on an engine's option.")
    ] = None,
    off: Annotated[list[str] | None, typer.Option("--without", metavar="NAME", help="Switch one off.")] = None,
) -> None:
    """Learn a domain from labelled reviews."""
    options = [*(on or ()), *(f"no-{name}" for name in off or ())]
    miner.learn(
        labels, output, favour=favour, base=base, dev=dev or (), unlabelled=[*(unlabelled or ())], options=options
    )
    engine = "" if miner.engine == "neural" else f" --engine {miner.engine}"
    print(f"Domain: {output}\nNext: opinery mine FILE -o RUN --domain {shlex.quote(str(output))}{engine}")


app.command()(evaluate)
app.command()(check)


@app.command()
@with_miner(*PLACING)
def report(
    miner: "Miner",
    terminal: Terminal,
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A folder written by mine.")],
    by: By = None,
    export: Annotated[Literal["xlsx", "csv"] | None, typer.Option(help="Also write tables for a spreadsheet.")] = None,
) -> None:
    """Place and summarise again from RUN/taxonomy.yaml, without extracting."""
    results = miner.report(run, by=by)
    terminal.show(results)
    for path in results.export(export) if export else ():
        print(f"Export: {path}")


app.command()(serve)
