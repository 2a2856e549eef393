import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import opinery
import opinery.syntax.component

TEXTS = ["The battery is great 😀, but the screen is too dim.", "", "I bought it on Monday."]


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    taxonomy = tmp_path_factory.mktemp("component") / "taxonomy.yaml"
    taxonomy.write_text("{name: phone, features: [battery, screen]}")
    pipeline = spacy.blank("en")
    pipeline.add_pipe("opinery").set_taxonomy(taxonomy)
    return pipeline


def test_it_gives_the_default_opinions_and_their_spans(nlp):
    docs = list(nlp.pipe(TEXTS))
    for doc, review in zip(docs, opinery.extract(TEXTS), strict=True):
        assert [(o.opinion, o.polarity) for o in doc._.opinions] == [(o.opinion, o.polarity) for o in review.opinions]
    assert [(span.text, span.label_, span.kb_id_) for span in docs[0].spans["aspects"]] == [
        ("battery", "positive", "phone > battery"),
        ("screen", "negative", "phone > screen"),
    ]


def test_docs_and_the_pipeline_can_be_saved(nlp, tmp_path):
    doc = nlp(TEXTS[0])
    (stored,) = (
        DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(spacy.blank("en").vocab)
    )
    assert stored._.opinions == doc._.opinions
    assert [span.text for span in stored.spans["opinions"]] == [each.opinion.text for each in doc._.opinions]
    nlp.to_disk(tmp_path / "pipeline")
    copy = spacy.blank("en")
    copy.add_pipe("opinery")
    for loaded in spacy.load(tmp_path / "pipeline"), copy.from_bytes(nlp.to_bytes()):
        assert loaded(TEXTS[0])._.opinions == doc._.opinions


def test_an_unknown_language_is_refused():
    with pytest.raises(opinery.OpineryError, match="language 'de'"):
        spacy.blank("de").add_pipe("opinery")


def test_spacy_finds_it_without_an_import_and_without_loading_the_model():
    script = (
        "import spacy, sys; nlp = spacy.blank('en'); assert 'onnxruntime' not in sys.modules; nlp.add_pipe('opinery')"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""


def test_the_examples_in_the_manual_run():
    page = (Path(__file__).parents[2] / "docs/engines.md").read_text(encoding="utf-8")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    assert [(each.opinion.text, each.polarity) for each in names["opinions"]] == [("firm", "positive")]
    assert names["found"] == [("battery", "positive"), ("screen", "negative")]
