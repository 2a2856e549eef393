"""Times every command, engine and language, and both APIs, on each number of short reviews."""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks import inputs
from benchmarks.measuring import Cost, descendants, measure, megabytes
from benchmarks.web import CLIENTS, Client, served
from opinery import Analysis, Results
from opinery.io.chunks import opinion_of
from opinery.miner.engines import LANGUAGES, LEARNERS, PARSE_BASED
from opinery.records import json_line

_API = "import csv, sys, opinery; opinery.extract([row['text'] for row in csv.DictReader(open(sys.argv[1]))])"
_PATIENCE = 2  # A cell that runs this many times its limit is stopped.


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def opinery(*arguments: object, limit: float = 0) -> Cost:
    return measure(sys.executable, "-m", "opinery", *arguments, limit=limit)


def projected(done: Sequence[tuple[int, Cost]], size: int) -> float:
    """Along the line through the last two sizes. It reads high, as the smallest input loads less than the others."""
    points = [(0, 0.0), *((known, cost.seconds) for known, cost in done if cost.seconds and "failed" not in cost.fault)]
    if points[-1][0] <= 1:
        return 0
    (small, quick), (large, slow) = points[-2:]
    return slow + max(slow - quick, 0) * (size - large) / (large - small)


@dataclass
class Bench:
    """Makes each input and run once, in `scratch`. Domains are learnt from the second of the `sizes`."""

    data: Path
    scratch: Path
    sizes: Sequence[int]
    limit: float
    _mined: dict[Path, Cost] = field(default_factory=dict)

    def reviews(self, language: str, size: int) -> Path:
        path = self.scratch / f"reviews-{language}-{size}.csv"
        if not path.exists():
            inputs.write_reviews(path, self.data, language, size)
        return path

    def run(self, language: str, size: int) -> Path:
        return self.scratch / f"run-{language}-{size}"

    def mine(self, language: str, size: int, limit: float = 0) -> Cost:
        run = self.run(language, size)
        if run not in self._mined:
            self._mined[run] = opinery("mine", self.reviews(language, size), "-o", run, limit=limit)
        return self._mined[run]

    def labels(self, language: str, size: int) -> list[object]:
        """Arguments that give the neural engine's opinions as labels, with their taxonomy."""
        path = self.scratch / f"labels-{language}-{size}.jsonl"
        if not path.exists():
            results, found = Results(self.run(language, size)), defaultdict(list)
            for row in results.opinions.to_pylist():
                found[row["row"]].append(opinion_of(row))
            rows = (row for row in results.reviews.to_pylist() if not row["skipped"])
            labelled = (Analysis(row["review_id"], row["text"], language, tuple(found[row["row"]])) for row in rows)
            write_lines(path, (json_line(review.to_dict()) for review in labelled))
        return [path, "--taxonomy", self.run(language, size) / "taxonomy.yaml"]

    def learn(self, engine: str, language: str, size: int, limit: float) -> Cost:
        domain = self.scratch / f"{engine}-{language}-{size}"
        return opinery("learn", *self.labels(language, size), "--engine", engine, "-o", domain, limit=limit)

    def extract(self, engine: str, language: str, size: int, limit: float) -> Cost:
        learnt = ["--domain", self.scratch / f"{engine}-{language}-{self.sizes[1]}"]
        found = ["--taxonomy", self.run(language, self.sizes[1]) / "taxonomy.yaml"]
        needs = {"patterns": learnt, "pairs": learnt, "window": found}.get(engine, [])
        return opinery("extract", self.reviews(language, size), "--engine", engine, *needs, limit=limit)

    def discover(self, size: int, limit: float) -> Cost:
        return opinery("discover", self.reviews("en", size), "-o", self.scratch / f"found-{size}", limit=limit)

    def serve(self, size: int, requests: int = 0) -> Cost:
        """From the start of the server until it has given its first page and that many reviews' opinions."""
        texts = [text for text, *_ in islice(inputs.reviews(self.data, "en"), requests)]

        def client(number: int) -> None:
            with closing(Client("127.0.0.1", port)) as own:
                for text in texts[number::CLIENTS]:
                    own.ask("/api/extract", {"text": text})

        start = time.perf_counter()
        with served(self.run("en", size)) as port, closing(Client("127.0.0.1", port)) as browser:
            browser.ask("/")
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(client, range(CLIENTS)))
            peak = sum(megabytes(pid, "status", "VmHWM") for pid in descendants(os.getpid()))
            return Cost(time.perf_counter() - start, peak)

    def row(self, name: str, cell: Callable[[int, float], Cost], limited: bool = True) -> list[object]:
        done: list[tuple[int, Cost]] = []
        for size in self.sizes:
            if limited and 0 < self.limit < (seconds := projected(done, size)):
                done.append((size, Cost(fault=f"not run (projected: {seconds:,.0f} s)")))
            else:
                done.append((size, cell(size, _PATIENCE * self.limit * limited)))
        return [name, *(cost for _, cost in done)]

    def _after_mining(self, language: str, cell: Callable[[int, float], Cost]) -> Callable[[int, float], Cost]:
        def guarded(size: int, limit: float) -> Cost:
            mined = self._mined.get(self.run(language, size))
            return cell(size, limit) if mined and not mined.fault else Cost(fault="not run (needs `mine`)")

        return guarded

    def rows(self, language: str) -> Iterator[list[object]]:
        """The main path in English runs whatever the limit."""
        other = language != "en"
        yield self.row(f"`mine`, {language}", partial(self.mine, language), other)
        yield self.row(f"`extract`, neural, {language}", partial(self.extract, "neural", language), other)
        for engine in LEARNERS[other:]:
            learn = self._after_mining(language, partial(self.learn, engine, language))
            yield self.row(f"`learn`, {engine}, {language}", learn)
        for engine in PARSE_BASED:
            yield self.row(f"`extract`, {engine}, {language}", partial(self.extract, engine, language))

    def english_rows(self) -> Iterator[list[object]]:
        yield self.row("`report`", lambda size, _: opinery("report", self.run("en", size)), False)
        yield self.row("`serve`, until the first page", lambda size, _: self.serve(size), False)
        yield self.row("`discover`", self.discover)
        yield self.row("`evaluate`", lambda size, limit: opinery("evaluate", *self.labels("en", size), limit=limit))
        yield self.row("`check`", lambda size, limit: opinery("check", *self.labels("en", size), limit=limit))
        python = partial(measure, sys.executable, "-X", "utf8", "-c", _API)
        yield self.row("Python: `opinery.extract`", lambda size, limit: python(self.reviews("en", size), limit=limit))
        yield self.row(f"HTTP: `/api/extract`, {CLIENTS} clients", lambda size, _: self.serve(self.sizes[0], size))


def table(bench: Bench, languages: Sequence[str] = LANGUAGES) -> Iterator[Sequence[object]]:
    yield "Reviews", *(f"{size:,}" for size in bench.sizes)
    yield "`--help`", min(opinery("--help") for _ in range(3)), *[""] * (len(bench.sizes) - 1)
    for language in languages:
        yield from bench.rows(language)
        if language == "en":
            yield from bench.english_rows()
