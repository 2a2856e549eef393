"""Prints the speed tables of docs/figures.md: python -m benchmarks.speed DATA

Every figure is of a whole process, start-up included, unless its row says otherwise. Run it on an idle Linux machine
with two cores. For SetFit, make a venv of its own with: pip install "setfit[absa]"
"""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import inputs, matrix
from benchmarks.common import tbod_part
from benchmarks.matrix import Bench, opinery, write_lines
from benchmarks.measuring import Cost, measure
from benchmarks.peers import encoder
from opinery.io.domain import taxonomy_file
from opinery.io.labels import read_labels, tbod
from opinery.miner.engines import LANGUAGES, LEARNERS, PARSE_BASED
from opinery.records import json_line

Table = Iterator[Sequence[object]]
_HOTELS = "train/tbod/hotels"
_PEERS = Path(encoder.__file__).parent
_ENCODER_SETTINGS = (2, 1), (2, 4), (2, 16), (1, 16), (1, 64)  # Concurrent runs, and sentences in a batch.
_TRIAL, _SETFIT = 3000, 400  # Sentences to choose the encoder's settings on, and for SetFit.


def _rate(name: str, sentences: int, cost: Cost) -> Sequence[object]:
    return name, f"{sentences:,}", "" if cost.fault else f"{sentences / cost.seconds:,.0f}", cost


def _lines(texts: Iterable[str]) -> list[str]:
    """TBOD has a sentence on each line."""
    return [line for text in texts for line in text.splitlines() if line.strip()]


def _jsonl(path: Path, texts: Iterable[str]) -> Path:
    return write_lines(path, (json_line({"text": text}) for text in texts))


def peers(bench: Bench, setfit: Path | None, most: int | None) -> Table:
    from huggingface_hub import snapshot_download

    from opinery.syntax.parsing import SHIPPED

    texts = [review.text for review in tbod.read_reviews(bench.data / _HOTELS)][:most]
    lines = _lines(texts)
    every = write_lines(bench.scratch / "sentences.txt", lines)
    yield "TBOD hotels", "Sentences", "Sentences/s", "Time and memory"
    for name, given in ("whole reviews", texts), ("each sentence as a review", lines):
        yield _rate(f"`extract`, {name}", len(lines), opinery("extract", _jsonl(bench.scratch / "hotels.jsonl", given)))

    model = snapshot_download(encoder.REPOSITORY, allow_patterns=[encoder.GRAPH, encoder.TOKENIZER])
    encode = partial(measure, sys.executable, _PEERS / "encoder.py")
    trial = write_lines(bench.scratch / "trial.txt", lines[:_TRIAL])
    runs, size = min(_ENCODER_SETTINGS, key=lambda settings: encode(trial, model, *settings))
    name = f"The bare int8 MiniLM-L6 encoder at its best (runs at once: {runs}, batches of {size}, sorted by length)"
    yield _rate(name, len(lines), encode(every, model, runs, size))

    lexicon = bench.data / "train/hu-liu/opinion_lexicon"
    cost = measure("env", "OMP_NUM_THREADS=1", sys.executable, _PEERS / "rules.py", every, SHIPPED / "en", lexicon)
    yield _rate("spaCy rules with an opinion lexicon, two processes", len(lines), cost)

    if setfit:
        sample = lines[:: max(1, len(lines) // _SETFIT)]
        file = write_lines(bench.scratch / "sample.txt", sample)
        cost = measure(setfit / "bin/python", _PEERS / "setfit_absa.py", file, SHIPPED / "en")
        cost = cost if cost.fault else cost._replace(seconds=float(cost.said))
        yield _rate("SetFit ABSA with MiniLM-L6, without its start-up", len(sample), cost)


def engines(bench: Bench, most: int | None) -> Table:
    """The engines that learn do so from the dev reviews."""
    texts = [review.text for review in tbod_part(bench.data, "hotels", "test")][:most]
    hotels, taxonomy = _jsonl(bench.scratch / "test.jsonl", texts), bench.scratch / "hotels.yaml"
    taxonomy.write_bytes(taxonomy_file(read_labels(bench.data / _HOTELS).taxonomy))
    dev = (json_line(review.to_dict()) for review in tbod_part(bench.data, "hotels", "dev")[:most])
    labels, domain = write_lines(bench.scratch / "dev.jsonl", dev), bench.scratch / "hotels"
    yield "`extract`", "Sentences", "Sentences/s", "Time and memory"
    for engine in PARSE_BASED:
        if engine in LEARNERS:
            opinery("learn", labels, "--engine", engine, "--taxonomy", taxonomy, "-o", domain)
        cost = opinery("extract", hotels, "--engine", engine, "--domain", domain)
        yield _rate(f"{engine}, TBOD hotel test reviews", len(_lines(texts)), cost)
    for language in LANGUAGES[1:]:
        distinct = [*dict.fromkeys(text for text, _ in inputs.sentences(bench.data, language))][:most]
        for size, name in (1, "each as a review"), (4, "four to a review"):
            reviews = ("\n".join(distinct[start : start + size]) for start in range(0, len(distinct), size))
            cost = opinery("extract", _jsonl(bench.scratch / f"{language}.jsonl", reviews))
            yield _rate(f"neural, M-ABSA sentences in {language}, {name}", len(distinct), cost)


def million(bench: Bench) -> Table:
    size = bench.sizes[-1]
    yield "`mine`", "Result"
    for count in size, 10 * size:
        yield f"{count:,} reviews", bench.mine("en", count)
    ratio = bench.mine("en", 10 * size).seconds / bench.mine("en", size).seconds
    yield "Ten times the input takes (target: at most 11)", f"{ratio:.1f} times as long"


def ray(bench: Bench) -> Table:
    size, run = bench.sizes[-1], bench.scratch / "on-ray"
    yield f"`mine`, {size:,} reviews", "Result"
    yield "Threads", (threads := bench.mine("en", size))
    yield "`--ray local`", (cost := opinery("mine", bench.reviews("en", size), "-o", run, "--ray", "local"))
    if not cost.fault:
        same = (run / "summary.csv").read_bytes() == (bench.run("en", size) / "summary.csv").read_bytes()
        yield "Overhead", f"{cost.seconds - threads.seconds:.0f} s, or {cost.seconds / threads.seconds - 1:.0%}"
        yield "The two summaries", "the same, byte for byte" if same else "DIFFERENT"


def main() -> None:
    names = "peers", "matrix", "engines", "ray", "million"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="These parts, in this order.")
    parser.add_argument("--limit", type=float, default=0, help="Leave out cells projected to take more seconds.")
    parser.add_argument("--setfit", type=Path, metavar="VENV", help="Also time SetFit ABSA, which is in this venv.")
    parser.add_argument("--sizes", type=int, nargs=3, default=(1, 1000, 100_000), help="Numbers of short reviews.")
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES, help="Of the matrix.")
    parser.add_argument("--most", type=int, help="For a trial: read only so many reviews in peers and engines.")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(given.data, Path(scratch), given.sizes, given.limit)
        parts = {
            "peers": peers(bench, given.setfit, given.most),
            "matrix": matrix.table(bench, given.languages),
            "engines": engines(bench, given.most),
            "ray": ray(bench),
            "million": million(bench),
        }
        for name in given.only:
            for number, row in enumerate(parts[name]):
                line = f"| {' | '.join(map(str, row))} |"
                print(line if number else f"\n{line}\n{'|---' * len(row)}|", flush=True)


if __name__ == "__main__":
    main()
