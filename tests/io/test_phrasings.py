import random
from itertools import product

import pyarrow.parquet as pq
import pytest

from opinery.domain.placing import Placer
from opinery.domain.resources import Domain, Override
from opinery.io import phrasings, run
from opinery.io.chunks import Chunks, opinion_of
from opinery.io.domain import read_taxonomy
from opinery.records import Opinion, Span
from opinery.text.vectors import embed

BASS, CASE = Span("bass", 0, 4), Span("case", 0, 4)
# Each field that placing reads, varied alone.
VARIED = {
    "aspect": (None, BASS, CASE),
    "opinion": (Span("heavy", 5, 10), Span("cheap", 5, 10)),
    "polarity": ("positive", "negative"),
    "negated": (False, True),
    "aspect_of": ((), (Span("battery", 11, 18),)),
    "property": (None, "price"),
    "subject_span": (None, CASE),
    "feature": (None, "phone > price"),
}


@pytest.mark.parametrize("remembered", [0, 100, 10_000])
def test_placing_each_phrasing_once_equals_placing_every_opinion(tmp_path, monkeypatch, remembered):
    monkeypatch.setattr(phrasings, "_REMEMBERED", remembered)
    for module in phrasings, run:
        monkeypatch.setattr(module, "BATCH", 150)
    (tmp_path / "taxonomy.yaml").write_text("name: phone\nfeatures: [bass, battery, price]\n")
    domain = Domain(taxonomy=read_taxonomy(tmp_path / "taxonomy.yaml"), overrides=(Override("heavy", "", "positive"),))
    opinions = [Opinion(**dict(zip(VARIED, values, strict=True))) for values in product(*VARIED.values())] * 2
    random.Random(0).shuffle(opinions)
    chunks = Chunks(tmp_path, "model")
    chunks.add({key: [opinion] for key, opinion in enumerate(opinions)})
    reviews = [{"row": key, "key": key, "language": "en"} for key in range(len(opinions))]
    run.write_table(tmp_path / "reviews", reviews, run.REVIEW_COLUMNS)
    placer, asked = Placer(domain, embed), []

    def place(opinion, language):
        asked.append(opinion)
        return placer(opinion, language)

    phrasings.write_opinions(tmp_path / "opinions", run.Extraction(tmp_path / "reviews", chunks, 0), place)
    file = pq.ParquetFile(tmp_path / "opinions")
    assert [*map(opinion_of, file.read().to_pylist())] == [*map(placer, opinions)]
    assert {file.metadata.row_group(number).num_rows for number in range(file.num_row_groups - 1)} == {150}
    assert (len(asked) == len(set(asked))) == (remembered > len(opinions))
