"""Notes, the progress bar and questions on stderr; the summary table on stdout."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

    from opinery.miner.results import Results

_QUIET_START = 1.0
_LOG_EVERY = 10.0
_ROWS = 15


def printable(text: str) -> str:
    """Reviews and column names may hold escape codes, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


class Terminal:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._start: tuple[float, int] | None = None
        self._logged = time.monotonic()

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_bar()

    def _close_bar(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None

    def note(self, line: str) -> None:
        self._close_bar()
        print(printable(line), file=sys.stderr)

    def progress(self, done: int, total: int) -> None:
        now = time.monotonic()
        began, at = self._start = self._start or (now, done)
        if done == total:
            self._close_bar()
        elif now - began > _QUIET_START and done > at:
            rate = (done - at) / (now - began)
            minutes, seconds = divmod(round((total - done) / rate), 60)
            line = f"{done:,} of {total:,} reviews, {rate:,.0f} a second, {minutes}:{seconds:02} left"
            if sys.stderr.isatty():
                self._draw(line, done, total)
            elif now - self._logged > _LOG_EVERY:
                self._logged = now
                self.note(line)

    def _draw(self, line: str, done: int, total: int) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress

        if not self._bar:
            console = Console(stderr=True)
            self._bar = Progress(
                BarColumn(), "{task.description}", console=console, transient=True, redirect_stdout=False
            )
            self._bar.add_task(line, total=total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=line, completed=done)

    def ask(self, candidate: str, examples: Sequence[str]) -> bool | None:
        """Yes, no, or None to stop."""
        self.note(f"{candidate}:  " + ", ".join(f'"{example}"' for example in examples))
        while True:
            print("  A feature? [y]es, [n]o, [q]uit: ", end="", file=sys.stderr, flush=True)
            answer = (sys.stdin.readline() or "q").strip().lower()[:1]
            if answer in ("y", "n", "q"):
                return None if answer == "q" else answer == "y"

    def show(self, results: Results) -> None:
        """The most mentioned features, and where the rest is."""
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text

        counts = results.info["counts"]
        skipped = ", ".join(f"{count:,} {reason}" for reason, count in counts["skipped_for"].items())
        self.note(
            f"{counts['reviews']:,} rows read: {counts['analysed']:,} analysed, {counts['skipped']:,} skipped"
            f"{skipped and f' ({skipped})'}; {counts['opinions']:,} opinions"
        )
        root, *rows = [row for row in results.summary.to_pylist() if not row["product"]]
        table = Table(
            "Feature", *(Column(name, justify="right") for name in ("Reviews", "Praise", "Complain")), box=None
        )
        for row in [root, *sorted(rows, key=lambda row: -(row["reviews"] or 0))[:_ROWS]]:
            if row["reviews"]:
                name = printable(row["feature"].removeprefix(root["feature"] + " > "))
                table.add_row(Text(name), *(f"{row[column]:,}" for column in ("reviews", "positive", "negative")))
        Console().print(table)
        print(f"\nReport: {results.report}")
