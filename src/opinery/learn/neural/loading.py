"""Reads a model that `export` wrote back into torch, so that the package needs only one copy of its weights."""

from pathlib import Path

import onnx
import torch
from onnx import helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor
from transformers import BertConfig, BertModel

from opinery.errors import OpineryError
from opinery.learn.neural.export import LAYER_PARTS
from opinery.learn.neural.network import Network
from opinery.neural.models import GRAPH, TOKENIZER
from opinery.neural.tokens import WordTokenizer


def _config(graph: onnx.GraphProto, stored: dict[str, Tensor], dropout: float) -> BertConfig:
    # The first of each attribute is the encoder's.
    first = {item.name: helper.get_attribute_value(item) for node in reversed(graph.node) for item in node.attribute}
    tokens, size = stored["tokens.weight"].shape
    return BertConfig(
        vocab_size=tokens,
        hidden_size=size,
        num_hidden_layers=sum(name.endswith(".qkv.weight") for name in stored),
        num_attention_heads=round(size * first["alpha"] ** 2),
        intermediate_size=len(stored["0.up.bias"]),
        max_position_embeddings=len(stored["at"]),
        layer_norm_eps=first["epsilon"],
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",  # type: ignore[call-arg]
    )


def load(folder: Path, dropout: float = 0.1) -> Network:
    graph = onnx.load(folder / GRAPH).graph
    stored = {item.name: torch.from_numpy(numpy_helper.to_array(item).copy()) for item in graph.initializer}
    if "0.qkv.weight" not in stored:
        raise OpineryError(f"The model in {folder} cannot be trained further. Learn again with its --base.")
    tokenizer = WordTokenizer(Tokenizer.from_file(str(folder / TOKENIZER)))
    encoder = BertModel(_config(graph, stored, dropout), add_pooling_layer=False)
    network = Network(encoder, tokenizer, len(stored["words.bias"]))
    weights = {
        "encoder.embeddings.word_embeddings.weight": stored["tokens.weight"] * stored["tokens.scale"],
        "encoder.embeddings.position_embeddings.weight": stored["at"],
        "encoder.embeddings.token_type_embeddings.weight": torch.zeros(2, encoder.config.hidden_size),
    }
    parts = {"in": ["encoder.embeddings.LayerNorm"]} | {head: [head] for head in ("hidden", "words", "links")}
    for number in range(encoder.config.num_hidden_layers):
        for part, paths in LAYER_PARTS.items():
            parts[f"{number}.{part}"] = [f"encoder.encoder.layer.{number}.{path}" for path in paths]
    for part, modules in parts.items():
        weight = stored[f"{part}.weight"]
        weight = (weight * stored[f"{part}.scale"]).T if f"{part}.scale" in stored else weight
        for kind, values in (("weight", weight), ("bias", stored[f"{part}.bias"])):
            weights |= {
                f"{name}.{kind}": piece for name, piece in zip(modules, values.chunk(len(modules)), strict=True)
            }
    network.load_state_dict(weights)
    return network
