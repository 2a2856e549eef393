"""Prints the speed table of docs/figures.md: python -m benchmarks.speed DATA

Every figure is of a whole `opinery` process, start-up included. Run it on an idle Linux machine.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import Row, print_table
from opinery.io.labels import tbod


def run(*arguments: object, before: Callable[[], None] = lambda: None) -> tuple[float, float]:
    """Seconds and peak memory in MB, of the faster of two runs."""
    return min(_run_once(arguments, before) for _ in range(2))


def _run_once(arguments: Sequence[object], before: Callable[[], None]) -> tuple[float, float]:
    before()
    start = time.perf_counter()
    command = [sys.executable, "-m", "opinery", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def timed(name: str, *arguments: object) -> Row:
    return name, "{:.1f} s, {:.0f} MB".format(*run(*arguments))


def rows(data: Path, scratch: Path) -> Iterator[Row]:
    hotels = [review.text for review in tbod.read_reviews(data / "train/tbod/hotels")]
    (scratch / "hotels.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in hotels))
    sentences = sum(text.count("\n") for text in hotels)
    seconds, memory = run("extract", scratch / "hotels.jsonl", "--threads", 2)
    yield f"`extract`, {sentences:,} TBOD hotel sentences", f"{sentences / seconds:,.0f} sentences/s, {memory:.0f} MB"
    (scratch / "one.txt").write_text("The room was very clean.\n")
    yield timed("`extract`, one review", "extract", scratch / "one.txt")
    yield timed("`--help`", "--help")
    earphones, found = data / "reviews/earphones.csv", scratch / "found"
    mined, memory = run("mine", earphones, "-o", found, before=lambda: shutil.rmtree(found, ignore_errors=True))
    yield "`mine earphones.csv`", f"{mined:.1f} s, {memory:.0f} MB"
    reported, memory = run("report", found)
    yield "`report` on that run", f"{reported:.1f} s, {memory:.0f} MB"
    discovery = run("report", found, before=(found / "taxonomy.yaml").unlink)[0] - reported
    yield "What discovery adds to `mine`", f"{discovery:.1f} s, or {discovery / (mined - discovery):.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with TemporaryDirectory() as scratch:
        print_table(rows(parser.parse_args().data, Path(scratch)))


if __name__ == "__main__":
    main()
