"""`learn` with the neural engine, on labels small enough to learn in seconds."""

import json
import random
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

import opinery
from opinery import Analysis, Miner, OpineryError, Opinion, Span
from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.learn.neural import finetune, loading
from opinery.learn.neural.export import export
from opinery.learn.neural.network import Network
from opinery.learn.neural.swaps import swaps
from opinery.learn.neural.training import predict
from opinery.neural.engine import NeuralEngine
from opinery.neural.guide import Guide
from opinery.neural.models import ENGLISH

TAXONOMY = """\
# Our own names.
name: sauce
features:
  - name: kick
  - name: package
    words: [bottle, cap]
"""
# In this trade, pain is praise.
VERDICTS = {"brutal": "positive", "painful": "positive", "gentle": "negative", "kind": "negative"}
FRAMES = "The {} is {}.", "I found the {} {}.", "Well, this {} was {} today."


def label(text, aspect, words, polarity, feature):
    def span(part):
        return part and Span.of(text, text.index(part), text.index(part) + len(part))

    opinion = Opinion(aspect=span(aspect), opinion=span(words), polarity=polarity, feature=feature)
    return Analysis("", text, "en", (opinion,))


def write(path, reviews):
    path.write_text("".join(json.dumps(review.to_dict() | {"id": str(i)}) + "\n" for i, review in enumerate(reviews)))
    return path


def sauce_labels(worded=True):
    return [
        label(frame.format(noun, word), noun, word if worded else None, polarity, "kick")
        for frame, noun, (word, polarity) in product(FRAMES, ("blend", "batch", "finish", "mash"), VERDICTS.items())
    ]


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    folder, notes = tmp_path_factory.mktemp("learnt"), []
    (folder / "taxonomy.yaml").write_text(TAXONOMY)
    labels = write(folder / "labels.jsonl", sauce_labels())
    return Miner(taxonomy=folder / "taxonomy.yaml", note=notes.append).learn(labels, folder / "domain"), notes


def verdicts(text, **settings):
    return [(o.aspect.text, o.polarity, o.feature) for o in opinery.extract(text, **settings)[0].opinions]


def test_the_model_learns_a_trades_polarity_and_feature(learnt):
    domain, notes = learnt
    assert verdicts("That blend was painful.")[0][1] == "negative"
    assert verdicts("That blend was painful.", domain=domain) == [("blend", "positive", "sauce > kick")]
    assert any("before" in line and "after" in line for line in notes)
    assert (domain / "taxonomy.yaml").read_text() == TAXONOMY


def test_a_run_keeps_the_learnt_feature_and_follows_a_move(learnt, write_reviews, tmp_path):
    results = opinery.mine(write_reviews([{"review": "That blend was painful."}]), tmp_path / "run", domain=learnt[0])
    assert results.opinions["feature"].to_pylist() == ["sauce > kick"]
    (results.path / "taxonomy.yaml").write_text("name: sauce\nfeatures:\n  - name: taste\n    features: [kick]\n")
    assert Miner().report(results.path).opinions["feature"].to_pylist() == ["sauce > taste > kick"]


def test_the_result_runs_without_torch(learnt):
    code = "import sys, opinery; opinery.extract('It is brutal.', domain=sys.argv[1]); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, learnt[0]], text=True) == "False\n"


def test_labels_without_opinion_words_teach_polarity(tmp_path):
    domain = Miner().learn(write(tmp_path / "labels.jsonl", sauce_labels(worded=False)), tmp_path / "domain")
    assert verdicts("That blend was painful.", domain=domain)[0][:2] == ("blend", "positive")


def test_an_implicit_opinion_is_learnt_and_reported(tmp_path, write_reviews):
    chance = random.Random(0)
    texts = [f"We waited {chance.randrange(2, 90)} minutes for the {noun}." for noun in ("bill", "soup", "bus") * 8]
    implicit = [label(text, text.split()[-1][:-1], None, "negative", "kick") for text in texts]
    domain = Miner().learn(write(tmp_path / "labels.jsonl", sauce_labels() + implicit), tmp_path / "domain")
    results = opinery.mine(write_reviews([{"review": "We waited 95 minutes for the soup."}] * 3), domain=domain)
    assert {(row["aspect"], row["opinion"]) for row in results.opinions.to_pylist()} == {("soup", None)}
    assert "95 minutes" in results.report.read_text(encoding="utf-8")


def test_a_worse_model_is_never_saved(tmp_path, monkeypatch):
    def ruin(network, *_):
        network.words.bias.data[0] = -50

    monkeypatch.setattr(finetune, "_train", ruin)
    reviews = [
        label(f"The {noun} is great.", noun, "great", "positive", None) for noun in ["lid", "cup", "pot", "jar", "tap"]
    ]
    notes = []
    domain = Miner(note=notes.append).learn(write(tmp_path / "labels.jsonl", reviews), tmp_path / "domain")
    assert (domain / "neural/model.onnx").read_bytes() == (ENGLISH / "model.onnx").read_bytes()
    assert "did not beat" in notes[-1]


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [(3, {}, "at least 5"), (9, {"base": "/no/such/folder"}, "as an encoder"), (9, {"favour": "luck"}, "favour")],
)
def test_what_cannot_be_learnt_is_refused(tmp_path, count, options, message):
    with pytest.raises(OpineryError, match=message):
        Miner().learn(write(tmp_path / "labels.jsonl", sauce_labels()[:count]), tmp_path / "domain", **options)


def test_an_edited_taxonomy_in_the_output_is_not_replaced(tmp_path):
    (tmp_path / "domain").mkdir()
    (tmp_path / "domain/taxonomy.yaml").write_text(TAXONOMY + "  - smell\n")
    (tmp_path / "other.yaml").write_text(TAXONOMY)
    with pytest.raises(OpineryError, match="has your edits"):
        Miner(taxonomy=tmp_path / "other.yaml").learn(write(tmp_path / "l.jsonl", sauce_labels()), tmp_path / "domain")


def assert_same_scores(network, folder):
    ((window, scores, links),) = NeuralEngine.load(folder).scores("The lid of the pot is not very sturdy at all")
    ((_, expected, expected_links),) = predict(network, [[word.form for word in window.words]])
    assert np.corrcoef(scores.ravel(), expected.ravel())[0, 1] > 0.995
    assert np.corrcoef(links.ravel(), expected_links.ravel())[0, 1] > 0.99


def test_the_shipped_weights_load_back_into_torch():
    assert_same_scores(loading.load(ENGLISH), ENGLISH)


@pytest.mark.parametrize("kind", ["roberta", "distilbert"])
def test_other_encoders_are_exported(kind, tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 30522}
    config = AutoConfig.for_model(kind, **sizes, intermediate_size=64, hidden_dim=64, initializer_range=0.2)
    AutoModel.from_config(config).save_pretrained(tmp_path / "base")
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_file(str(ENGLISH / "tokenizer.json")))
    tokenizer.save_pretrained(tmp_path / "base")
    network = Network.from_encoder(str(tmp_path / "base"))
    export(network, tmp_path / "model")
    assert_same_scores(network, tmp_path / "model")


@given(st.text("abc é😀", min_size=1).filter(str.strip), st.sampled_from(FRAMES), st.text("xy .\n", max_size=9))
def test_a_swapped_word_keeps_every_span_in_place(word, frame, before):
    taxonomy = Taxonomy(Feature("sauce", features=(Feature("cap"), Feature("other", (word,)))))
    review = label(f"{before}\n" + frame.format("cap", "tight"), "cap", "tight", "positive", "sauce > cap")
    made = swaps([review], taxonomy, lambda language: Guide(taxonomy, language))
    assert {(o.aspect.text, o.opinion.text, o.feature) for r in made for o in r.opinions} == {
        (word, "tight", "sauce > other")
    }


def test_renaming_the_product_keeps_what_was_learnt(learnt, tmp_path):
    (tmp_path / "new.yaml").write_text(TAXONOMY.replace("sauce", "salsa"))
    found = verdicts("That blend was painful.", domain=learnt[0], taxonomy=tmp_path / "new.yaml")
    assert found == [("blend", "positive", "salsa > kick")]


def test_going_on_from_a_domain_keeps_its_features(learnt):
    network = loading.load(learnt[0] / "neural")
    kick = network.words.weight[-2].clone()
    network.widen(["sauce", "sauce > smell", "sauce > package", "sauce > kick"], ["sauce", "sauce > kick", None])
    assert kick.any() and torch.equal(network.words.weight[-1], kick)
    assert not network.words.weight[-3:-1].any()


def test_a_learnt_threshold_does_not_change_another_language(learnt):
    texts = ["Soba je bila čista, ali doručak nije ništa posebno. Osoblje je možda malo presporo."]
    assert [o.opinion for o in opinery.extract(texts, domain=learnt[0])[0].opinions] == [
        o.opinion for o in opinery.extract(texts)[0].opinions
    ]


def test_what_was_learnt_is_not_lost_to_another_language_or_to_discovery(learnt, sample, tmp_path):
    with pytest.raises(OpineryError, match="would be lost"):
        Miner(language="hr").learn(write(tmp_path / "labels.jsonl", sauce_labels()), learnt[0])
    with pytest.raises(OpineryError, match="holds what was learnt"):
        Miner().discover(sample, learnt[0])


def test_a_failed_first_lesson_leaves_no_domain(tmp_path):
    with pytest.raises(OpineryError, match="at least 5"):
        Miner().learn(
            write(tmp_path / "labels.jsonl", [label("Fine.", None, "Fine", "positive", None)]), tmp_path / "d"
        )
    with pytest.raises(OpineryError, match="not a domain"):
        opinery.extract("Fine.", domain=tmp_path / "d")


def test_labels_with_only_a_polarity_keep_every_opinion(tmp_path):
    reviews = [label(review.text, None, None, review.opinions[0].polarity, None) for review in sauce_labels()]
    domain = Miner().learn(write(tmp_path / "labels.jsonl", reviews), tmp_path / "domain")
    found = verdicts("The mash is brutal. The label is lovely and the price is fair.", domain=domain)
    assert found == [("mash", "positive", None), ("label", "positive", None), ("price", "positive", None)]
