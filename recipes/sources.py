"""The public text that the shipped model may learn from, with every exclusion applied in this one place."""

import hashlib
import html
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from opinery.io.labels import tbod
from opinery.io.labels.triplets import read_triplets
from opinery.records import Analysis

DMASTE_DOMAINS = ("electronics", "home", "fashion", "beauty")
_HEADPHONES = re.compile(r"(head|ear)[ -]?(phone|bud|set|piece)", re.IGNORECASE)


def key(text: str) -> str:
    """Names a source text without repeating it."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def normalised(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _texts(train: Path) -> Iterator[tuple[str, str]]:
    for text in re.findall(r"<text>(.*?)</text>", _read(train / "mams/MAMS-ATSA/raw/train.xml")):
        yield "mams", html.unescape(text)
    for text in re.findall(r"<text>(.*?)</text>", _read(train / "mams/MAMS-ACSA/raw/train.xml")):
        yield "mams", html.unescape(text)
    for path in sorted((train / "hu-liu/product_reviews_2").glob("*.txt")):
        for review in _read(path).split("[t]") if path.stem != "README" else ():
            yield "hu-liu", "\n".join(line.partition("##")[2].strip() for line in review.splitlines() if "##" in line)
    for side in ("Pros", "Cons"):
        for text in re.findall(rf"<{side}>(.*?)</{side}>", _read(train / f"hu-liu/pros_cons/Integrated{side}.txt")):
            yield "pros-cons", f"{side}: {text}"
    for path in sorted((train / "oposum/gold/aspects").glob("*.asp")):
        for review in _read(path).split("\n\n")[1:]:
            yield "oposum", " ".join(line.partition("\t")[0] for line in review.splitlines()[1:])
    for block in _read(train / "snippext-hotel/hotel_tagging/train.txt.combined").split("\n\n"):
        yield "snippext", " ".join(line.split()[0] for line in block.splitlines() if line.strip())
    for line in _read(train / "snippext-hotel/hotel_pairing/train.txt.combined").splitlines():
        yield "snippext", line.partition("\t")[0]
    treebank = train / "ud-english-ewt"
    held_out = "".join(_read(treebank / f"en_ewt-ud-{part}.conllu") for part in ("dev", "test"))
    for path in sorted((treebank / "not-to-release/sources/reviews").glob("*.conllu")):
        if f"reviews-{path.name.partition('.')[0]}-" not in held_out:
            yield "ewt", " ".join(re.findall(r"^# text = (.*)", _read(path), re.MULTILINE))


def documents(data: Path) -> dict[str, tuple[str, Analysis]]:
    """Each permitted text by its key, with the name of its source. DMASTE and TBOD come with their own labels."""
    train = data / "train"
    found = [(source, Analysis("", text)) for source, text in _texts(train)]
    for domain in DMASTE_DOMAINS:
        found += [("dmaste", review) for review in read_triplets(train / f"dmaste/dataset/{domain}/train.txt")]
    for domain in ("hotels", "cars"):
        reviews = tbod.read_reviews(train / "tbod" / domain)
        found += [(f"tbod-{domain}", review) for review in reviews if review.id[-1] not in "015"]
    return {
        key(review.text): (source, replace(review, id=key(review.text)))
        for source, review in found
        if review.text.strip() and not _HEADPHONES.search(review.text)
    }


def test_texts(data: Path, language: str = "en") -> Iterator[str]:
    """The text of every dev and test set in a language, so that a sentence shared with one can be dropped."""
    for path in sorted((data / "benchmark/m-absa").glob(f"*/{language}/test.txt")):
        yield from (line.partition("####")[0] for line in _read(path).splitlines())
    if language == "hr":
        for path in sorted((data / "benchmark/cropinion/annotated_pairs/test").glob("*.xml")):
            yield from re.findall(r"<text>(.*?)</text>", _read(path))
    if language == "en":
        yield from _english_test_texts(data)


def _english_test_texts(data: Path) -> Iterator[str]:
    for path in sorted([*data.glob("train/dmaste/dataset/*/*.txt"), *data.glob("benchmark/aste-v2/*/*.txt")]):
        if not path.name.startswith("train"):
            yield from (review.text for review in read_triplets(path))
    for domain in ("headphones", "hotels", "cars"):
        reviews = tbod.read_reviews(data / "train/tbod" / domain)
        yield from (review.text for review in reviews if domain == "headphones" or review.id[-1] in "015")
    for path in sorted((data / "benchmark/acos").glob("*/*_test.tsv")):
        yield from (line.partition("\t")[0] for line in _read(path).splitlines())
    semeval = _read(data / "benchmark/semeval-2016/EN_REST_SB1_TEST.xml.gold")
    yield from map(html.unescape, re.findall(r"<text>(.*?)</text>", semeval))
    for path in sorted((data / "benchmark/hu-liu/product_reviews_1").glob("*.txt")):
        yield from (line.partition("##")[2] for line in _read(path).splitlines())
    yield from re.findall(r'"text": "(.*?)", "opinions"', _read(data / "benchmark/opener-en/dev.json"))
