"""A tiny network goes the whole way: labels, training, export, and the same opinions back from ONNX Runtime."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

from opinery import Analysis, Opinion, Span
from opinery.learn.neural.examples import SPARSE, from_labels, from_teacher
from opinery.learn.neural.export import export
from opinery.learn.neural.network import Network
from opinery.learn.neural.training import predict, train
from opinery.neural.engine import NeuralEngine
from opinery.neural.heads import ASPECT
from opinery.neural.models import ENGLISH
from opinery.neural.tokens import WordTokenizer

TEXT = "Then the old kettle came. The lid and spout of the top are not sturdy. Pricey!"


def span(words):
    return Span.of(TEXT, TEXT.index(words), TEXT.index(words) + len(words))


STURDY = Opinion(
    opinion=span("not sturdy"),
    polarity="negative",
    negated=True,
    aspect_of=(span("top"),),
    property="durability",
    subject="other",
    subject_span=span("old kettle"),
)
LABELS = (
    replace(STURDY, aspect=span("lid")),
    replace(STURDY, aspect=span("spout")),
    Opinion(opinion=span("Pricey"), polarity="negative", property="price", holder="other"),
)


def taught(examples):
    torch.manual_seed(0)
    config = BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64)
    network = Network(BertModel(config), WordTokenizer(Tokenizer.from_file(str(ENGLISH / "tokenizer.json"))))
    losses = list(train(network, examples, epochs=250, rate=3e-3))
    assert losses[-1] < losses[0] / 4
    return network


def opinions(network, folder):
    export(network, folder)
    return tuple(
        replace(found, strength=None, confidence=1.0) for found in NeuralEngine.load(folder).extract([TEXT])[0]
    )


@pytest.fixture(scope="module")
def example():
    return next(from_labels(Analysis("", TEXT, opinions=LABELS)))


@pytest.fixture(scope="module")
def teacher(example):
    return taught([example])


def test_labels_come_back_from_the_exported_model(teacher, tmp_path):
    assert opinions(teacher, tmp_path) == LABELS


def test_a_student_learns_them_from_the_teachers_scores(teacher, example, tmp_path):
    ((_, scores, links),) = predict(teacher, [example.forms])
    assert opinions(taught([from_teacher(example.forms, scores, links)]), tmp_path) == LABELS


def test_padding_does_not_change_scores(teacher, example):
    alone = next(predict(teacher, [example.forms[:5]]))
    padded = next(predict(teacher, [example.forms[:5], example.forms]))
    np.testing.assert_allclose(alone[1], padded[1], atol=0.2)


def test_incomplete_labels_do_not_teach_implicit_aspects():
    (example,) = from_labels(Analysis("", TEXT, opinions=LABELS), coverage=SPARSE)
    weights = dict(zip(example.forms, example.link_weights[ASPECT], strict=True))
    assert weights["Pricey"] == 0 < weights["sturdy"]
