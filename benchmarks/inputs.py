"""Builds any number of distinct short reviews from the public data, the same ones each time."""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from itertools import islice
from pathlib import Path

_CLAUSE_END = re.compile(r"[.,;!?\n。、！？]")
_PRODUCTS = 10
_STARS = {"negative": 1, "neutral": 3, "positive": 5}


def sentences(data: Path, language: str) -> Iterator[tuple[str, int]]:
    """M-ABSA's hotel and restaurant sentences, each with the stars that its first label suggests."""
    for file in sorted((data / "benchmark/m-absa").glob(f"*/{language}/*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            text, _, labels = line.partition("####")
            yield text, _STARS[(re.findall("|".join(_STARS), labels) or ["neutral"])[0]]


@cache
def clauses(data: Path, language: str) -> dict[int, list[str]]:
    """For each rating, the distinct clauses of about five words."""
    if language == "en":
        with (data / "reviews/earphones.csv").open(encoding="utf-8", newline="") as file:
            rated = [(row["text"], int(row["ReviewStar"])) for row in csv.DictReader(file)]
    else:
        rated = list(sentences(data, language))
    found = defaultdict(set)
    for text, stars in rated:
        for clause in _CLAUSE_END.split(text):
            if 3 <= (len(clause) // 2.5 if language == "ja" else len(clause.split())) <= 7:
                found[stars].add(" ".join(clause.split()))
    return {stars: sorted(some) for stars, some in sorted(found.items())}


def reviews(data: Path, language: str) -> Iterator[tuple[str, str, int, date]]:
    """Each is one sentence, made of two clauses that came with its rating."""
    pools, chance, seen = clauses(data, language), random.Random(0), set()
    ratings = [stars for stars, pool in pools.items() for _ in pool]
    while True:
        stars = chance.choice(ratings)
        text = ("{}、{}。" if language == "ja" else "{}, {}.").format(*chance.sample(pools[stars], 2))
        if text not in seen:
            seen.add(text)
            yield (
                text,
                f"Model {chance.randrange(_PRODUCTS)}",
                stars,
                date(2022, 1, 1) + timedelta(chance.randrange(730)),
            )


def write_reviews(path: Path, data: Path, language: str, size: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "product", "rating", "date"), *islice(reviews(data, language), size)])
