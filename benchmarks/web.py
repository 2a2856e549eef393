"""Prints the app's table of docs/figures.md: python -m benchmarks.web DATA

It times a real `opinery serve` over HTTP. Run it on an idle machine. The large run repeats the restaurant reviews, each
copy with a number added, so it holds fewer distinct phrases than as many real reviews would: an edit of a real one
takes longer, in proportion to its phrases.
"""

import argparse
import http.client
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import pyarrow as pa
import pyarrow.parquet as pq

import opinery
from benchmarks.common import Row, print_table
from opinery.io.chunks import Chunks, key
from opinery.io.run import REVIEW_COLUMNS, REVIEWS, Run, write_table

CLIENTS = 8


def enlarge(small: Path, large: Path, size: int) -> list[dict]:
    """Makes a run of `size` reviews without extracting, and returns the small one's reviews."""
    shutil.copytree(small, large)
    reviews = [row for row in pq.read_table(small / REVIEWS).to_pylist() if not row["skipped"]]
    rows, copies = [], {}
    for number, review in enumerate(islice(cycle(reviews), size)):
        text = f"{review['text']} #{number // len(reviews)}"
        rows.append(review | {"row": number, "text": text, "key": key(text, review["language"])})
        copies[rows[-1]["key"]] = review["key"]
    write_table(large / REVIEWS, rows, REVIEW_COLUMNS)
    chunks = Chunks(large, Run(large).info["model"])
    with Run(small).connect() as connection:
        connection.register("found", pa.concat_tables(map(pq.read_table, chunks.files())))
        connection.register("copies", pa.table({"copy": [*copies], "key": [*copies.values()]}))
        copied = connection.sql("SELECT found.* REPLACE (copy AS key) FROM found JOIN copies USING (key)")
        pq.write_table(copied.to_arrow_table(), chunks.path / "copies.parquet")
    return reviews


@contextmanager
def served(run: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "opinery", "serve", str(run), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.findall(r":(\d+)/", server.stdout.readline())[0])
        finally:
            server.terminate()


class Client(http.client.HTTPConnection):
    def ask(self, path: str, body: object = None) -> tuple[float, str]:
        """Milliseconds until the whole answer is there, and the answer."""
        start = time.perf_counter()
        content = None if body is None else json.dumps(body).encode()
        self.request("POST" if content else "GET", path, content, {"Content-Type": "application/json"})
        response = self.getresponse()
        answer = response.read().decode()
        if response.status != 200:
            raise http.client.HTTPException(f"{path}: {response.status} {answer[:200]}")
        return 1000 * (time.perf_counter() - start), answer


def spread(times: Sequence[float]) -> str:
    usual, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {usual:.0f} ms, 95th percentile {slow:.0f} ms, slowest {max(times):.0f} ms"


def filters(reviews: Sequence[dict], features: Sequence[str]) -> Iterator[dict[str, object]]:
    """Each kind of test alone, then all together, for five features and products."""
    for feature, review, word in zip(features, reviews[::97], ("the", "good", "not", '"very bad"', "e"), strict=False):
        tests = [{"feature": feature}, {"polarity": "negative"}, {"product": review["product"] or ""}, {"words": word}]
        tests += [{"min_rating": 2, "max_rating": 4}, {"since": review["date"] or ""}]
        yield from (*tests, {"page": 2500, "order": "lowest"}, {name: one[name] for one in tests for name in one})


def crowd(port: int, texts: Sequence[str], seconds: float) -> str:
    def client(number: int) -> tuple[list[float], int]:
        times, errors, end = [], 0, time.monotonic() + seconds
        with closing(Client("127.0.0.1", port)) as own:
            for text in cycle(texts[number::CLIENTS]):
                try:
                    took, answer = own.ask("/api/extract", {"text": text})
                    times.append(took)
                    errors += json.loads(answer)["text"] != text
                except (OSError, http.client.HTTPException):
                    errors += 1
                    own.close()
                if time.monotonic() > end:
                    break
        return times, errors

    with ThreadPoolExecutor(CLIENTS) as pool:
        results = list(pool.map(client, range(CLIENTS)))
    times = [took for some, _ in results for took in some]
    return f"{len(times):,} answers, {sum(errors for _, errors in results)} errors; {spread(times)}"


def rows(small: Path, large: Path, size: int, seconds: float) -> Iterator[Row]:
    reviews = enlarge(small, large, size)
    features, texts = list(Run(large).taxonomy.features)[1:], [review["text"] for review in reviews]
    start = time.perf_counter()
    with served(large) as port, closing(Client("127.0.0.1", port)) as client:
        yield f"`serve` on {size:,} reviews, until it answers", f"{time.perf_counter() - start:.1f} s"
        times = [client.ask(f"/?{urlencode(query)}")[0] for query in filters(reviews, features)]
        yield f"A filter, with its counts and page of reviews ({len(times)} filters; target: 300 ms)", spread(times)
        version = re.findall(r'data-version="(\w+)"', client.ask("/taxonomy")[1])[0]
        merge = {"version": version, "edit": {"action": "merge", "feature": features[-1], "to": features[0]}}
        took = client.ask("/api/taxonomy/edit", merge)[0] + client.ask("/taxonomy")[0]
        yield "Merging two features, until the new counts show", f"{took / 1000:.1f} s"
        yield (
            "The first review to label, and the next",
            "{:.0f} ms, {:.0f} ms".format(*(client.ask("/label")[0] for _ in range(2))),
        )
        yield "The whole report, live", f"{client.ask('/report')[0] / 1000:.1f} s"
        chosen = texts[:: max(1, len(texts) // 300)]
        times = [client.ask("/api/extract", {"text": text})[0] for text in chosen]
        length = statistics.median(map(len, chosen))
        yield f"`/api/extract`, reviews of a median {length:.0f} characters (target: 30 ms)", spread(times)
        yield f"The same, {CLIENTS} clients for {seconds:g} s (target: no error)", crowd(port, texts, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--run", type=Path, help="Enlarge this run, instead of mining the restaurant reviews.")
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        small = given.run or opinery.mine(given.data / "reviews/restaurants.csv", Path(scratch, "small")).path
        print_table(rows(small, Path(scratch, "large"), given.reviews, given.seconds))


if __name__ == "__main__":
    main()
