import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery import Analysis, OpineryError, Opinion, Span
from opinery.domain.resources import Domain, LexiconRow, Override, ScaleRow
from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.io.chunks import Chunks, opinion_of
from opinery.io.domain import own_domain, read_domain, write_domain
from opinery.io.labels.jsonl import read_jsonl

DOMAIN = Domain(
    Taxonomy(Feature("café", features=(Feature("price"),))),
    scales=(ScaleRow("size", "negative", "tiny", 0.75, 4),),
    lexicon=(LexiconRow("rude", "negative", -2.5, 1, 9),),
)


def save(path):
    with own_domain(path) as folder:
        write_domain(folder, DOMAIN)


def test_a_domain_round_trips_and_is_not_written_over_once_edited(tmp_path):
    save(tmp_path)
    save(tmp_path)
    assert read_domain(tmp_path) == DOMAIN
    (tmp_path / "lexicon.csv").write_text("term,kind\n")
    with pytest.raises(OpineryError, match=r"lexicon\.csv has your edits"):
        save(tmp_path)


def test_a_newer_domain_is_refused(tmp_path):
    (tmp_path / "domain.json").write_text('{"format": 99, "opinery": "9"}')
    with pytest.raises(OpineryError, match=r"format 99.*Upgrade"):
        read_domain(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        "term,feature,polarity\ncafé latte,price,negative\nsteep,,+\n".encode(),
        "Term;Feature;Polarity\r\ncafé latte;price;Negative\r\n;;\r\nsteep;;pos\r\n".encode("cp1252"),
        "polarity\tterm\tfeature\nnegative\tcafé latte\tprice\npositive\tsteep\t\n".encode("utf-16"),
    ],
)
def test_overrides_as_people_save_them(tmp_path, content):
    (tmp_path / "overrides.csv").write_bytes(content)
    assert read_domain(tmp_path).overrides == (
        Override("café latte", "price", "negative"),
        Override("steep", None, "positive"),
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [("cheap,price,positive\n", "no header"), ("term,feature,polarity\ncheap,price,good\n", "is 'good'")],
)
def test_broken_overrides(tmp_path, content, message):
    (tmp_path / "overrides.csv").write_text(content)
    with pytest.raises(OpineryError, match=message):
        read_domain(tmp_path)


@st.composite
def analyses(draw):
    text = draw(st.text(min_size=1, max_size=30))
    spans = st.integers(0, len(text) - 1).flatmap(
        lambda start: st.integers(start + 1, len(text)).map(lambda end: Span.of(text, start, end))
    )
    opinions = st.builds(
        Opinion,
        aspect=st.none() | spans,
        opinion=spans,
        polarity=st.sampled_from(["positive", "negative", "neutral"]),
        strength=st.floats(0, 1),
        negated=st.booleans(),
        aspect_of=st.lists(spans, max_size=2).map(tuple),
        subject=st.sampled_from(["this", "other"]),
        subject_span=st.none() | spans,
    )
    return Analysis("007", text, "en", tuple(draw(st.lists(opinions, min_size=1, max_size=3))))


@given(analyses())
def test_labels_and_chunks_round_trip(tmp_path_factory, analysis):
    import pyarrow.parquet as pq

    folder = tmp_path_factory.mktemp("labels")
    (folder / "a.jsonl").write_text(json.dumps(analysis.to_dict(), ensure_ascii=False) + "\n", encoding="utf-8")
    assert read_jsonl(folder / "a.jsonl") == [analysis]
    chunks = Chunks(folder, "model")
    chunks.add({1: analysis.opinions})
    assert tuple(map(opinion_of, pq.read_table(chunks.files()[0]).to_pylist())) == analysis.opinions
