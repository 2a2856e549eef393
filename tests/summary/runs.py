"""Builds small run folders in which every opinion is known."""

import datetime
import json
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from opinery.io.chunks import OPINION_COLUMNS, key
from opinery.io.run import REVIEW_COLUMNS, Run

TAXONOMY = "name: kettle\nfeatures:\n- name: lid\n  features: [hinge]\n- handle\n- price\n- cord\n"
OPINIONS = pa.schema([("row", pa.int64()), ("review_id", pa.string()), ("feature", pa.string()), *OPINION_COLUMNS])
START = datetime.date(2024, 1, 1)


def said(feature, polarity, words=None, **fields):
    """An opinion on a path below the root ("" is the root, None is unplaced). Its aspect is the path's last name."""
    sign = {"+": "positive", "-": "negative", "0": "neutral"}[polarity]
    return {
        "feature": None if feature is None else " > ".join(filter(None, ["kettle", feature])),
        "polarity": sign,
        "aspect": (feature or "").split(" > ")[-1] or None,
        "opinion": words or {"+": "good", "-": "bad", "0": "average"}[polarity],
        "strength": 0.45,
        "confidence": 0.9,
        "negated": False,
        "holder": "writer",
        "subject": "this",
    } | fields


def review(*opinions, before="", after="", **fields):
    """A review with a sentence for each opinion, between `before` and `after`."""
    text, placed = before, []
    for opinion in opinions:
        spans = {}
        for name, lead in (("aspect", "The "), ("opinion", " is " if opinion["aspect"] else "It is ")):
            if opinion[name]:
                text += lead + opinion[name]
                spans |= {f"{name}_start": len(text) - len(opinion[name]), f"{name}_end": len(text)}
        text += ". "
        placed.append(opinion | spans)
    return {"text": text + after, "opinions": placed} | fields


def make_run(folder: Path, reviews, taxonomy=TAXONOMY) -> Run:
    folder.mkdir(parents=True, exist_ok=True)
    rows = [
        {"row": row, "review_id": f"r{row}", "key": key(fields["text"], "en"), "extra": {}} | fields
        for row, fields in enumerate(reviews)
    ]
    opinions = [one | {"row": row["row"], "review_id": row["review_id"]} for row in rows for one in row["opinions"]]
    pq.write_table(pa.Table.from_pylist(rows, REVIEW_COLUMNS), folder / "reviews.parquet")
    pq.write_table(pa.Table.from_pylist(opinions, OPINIONS), folder / "opinions.parquet")
    (folder / "taxonomy.yaml").write_text(taxonomy, encoding="utf-8")
    info = {"format": 1, "opinery": "0", "settings": {}, "sources": ["kettles.csv"], "rating_scale": 5, "notes": []}
    (folder / "run.json").write_text(json.dumps(info))
    return Run(folder)


def shop(size=900, seed=0):
    """Reviews with planted facts.

    A leaking lid costs 2 stars, a hot handle 1 and the price none. Acme's handle is the worst. Leaks soar in December.
    """
    chance = random.Random(seed)
    reviews = []
    for number in range(size):
        product, date = chance.choice(["Acme", "Brio", "Cato"]), START.replace(month=chance.randint(1, 12))
        leaks = chance.random() < (0.6 if date.month == 12 else 0.2)
        hot = chance.random() < (0.6 if product == "Acme" else 0.2)
        opinions = [said("handle", "-", "too hot") if hot else said("handle", "+", "comfortable")]
        opinions += [said("lid", "-", chance.choice(["leaking", "leaking badly"]))] * leaks
        opinions += [said("price", chance.choice("+-"))] * (chance.random() < 0.5)
        opinions += [said("lid > hinge", "+", "sturdy")] * (chance.random() < 0.1)
        opinions += [said(None, "-", "ugly", aspect="box")] * (chance.random() < 0.05)
        opinions += [said("", "+", "great")] * (not leaks and not hot)
        rating = 5 - 2 * leaks - hot - (chance.random() < 0.3)
        extra = {"Country": chance.choice(["Chile", "Kenya"])}
        reviews.append(
            review(*opinions, after=f"Order {number}.", product=product, rating=rating, date=date, extra=extra)
        )
    return reviews


def shuffled(reviews, field, seed):
    values = random.Random(seed).sample([one[field] for one in reviews], len(reviews))
    return [one | {field: value} for one, value in zip(reviews, values, strict=True)]
