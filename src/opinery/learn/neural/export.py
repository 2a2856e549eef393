"""Writes a BERT-shaped network as a lean int8 ONNX graph that reads one window at a time.

One window a run needs no padding or mask, and its dynamic quantisation cannot depend on any other review.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from opinery.learn.neural.network import DISTANCES, Network
from opinery.neural.decode import Decoding
from opinery.neural.heads import LINK_DISTANCE, LINK_SIZE, LINKS
from opinery.neural.models import DECODING, GRAPH, TOKENIZER

_CONTRIB = "com.microsoft"
# Processors without VNNI add pairs of byte products in 16 bits, which weights beyond 7 bits can overflow.
_WEIGHT_RANGE = 63
_BERT_SHAPED = "bert", "roberta", "xlm-roberta", "camembert"
# The modules of an encoder layer, by the names that their weights are stored under.
LAYER_PARTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "o": ("attention.output.dense",),
    "norm1": ("attention.output.LayerNorm",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
    "norm2": ("output.LayerNorm",),
}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any, name: str = "") -> str:
        name = name or f"c{len(self.constants)}"
        array = value.detach().cpu().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def op(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def split(self, value: str, sizes: list[int], axis: int) -> list[str]:
        outputs = [f"n{len(self.nodes)}.{part}" for part in range(len(sizes))]
        self.nodes.append(helper.make_node("Split", [value, self.constant(sizes)], outputs, axis=axis))
        return outputs

    def linear(self, value: str, name: str, *layers: nn.Linear, output: str = "") -> str:
        """One or more layers on the same input as one product, with a scale for each output."""
        weight, bias = torch.cat([layer.weight for layer in layers]), torch.cat([layer.bias for layer in layers])
        steps, scale = _quantise(weight, _WEIGHT_RANGE)
        stored = self.constant(steps.T.contiguous(), f"{name}.weight"), self.constant(scale, f"{name}.scale")
        bias_name = self.constant(bias, f"{name}.bias")
        return self.op("DynamicQuantizeMatMul", value, *stored, "", bias_name, output=output, domain=_CONTRIB)

    def norm(self, value: str, skip: str, name: str, layer: nn.LayerNorm) -> str:
        stored = self.constant(layer.weight, f"{name}.weight"), self.constant(layer.bias, f"{name}.bias")
        return self.op("LayerNormalization", self.op("Add", value, skip), *stored, epsilon=layer.eps)

    def gelu(self, value: str) -> str:
        return self.op("Gelu", value, domain=_CONTRIB)


def _quantise(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    scale = weight.abs().amax(dim=1).clamp(min=1e-8) / limit
    return (weight / scale[:, None]).round().to(torch.int8), scale


def _encode(graph: _Graph, encoder: Any) -> str:
    embeddings, heads = encoder.embeddings, encoder.config.num_attention_heads
    size = encoder.config.hidden_size // heads
    steps, scale = _quantise(embeddings.word_embeddings.weight, 127)
    words = graph.op("Cast", graph.op("Gather", graph.constant(steps, "tokens.weight"), "ids"), to=TensorProto.FLOAT)
    words = graph.op("Mul", words, graph.op("Gather", graph.constant(scale[:, None], "tokens.scale"), "ids"))
    first = getattr(embeddings, "padding_idx", -1) + 1  # RoBERTa counts positions from after its padding token.
    at = embeddings.position_embeddings.weight[first:] + embeddings.token_type_embeddings.weight[0]
    positions = graph.constant(at, "at")
    state = graph.norm(words, graph.op("Slice", positions, [0], graph.op("Shape", "ids")), "in", embeddings.LayerNorm)
    for number, layer in enumerate(encoder.encoder.layer):
        part: dict[str, Any] = {
            name: (f"{number}.{name}", *map(layer.get_submodule, paths)) for name, paths in LAYER_PARTS.items()
        }
        mixed = graph.linear(state, *part["qkv"])
        mixed = graph.op("Transpose", graph.op("Reshape", mixed, [-1, 3 * heads, size]), perm=[1, 0, 2])
        queries, keys, values = graph.split(mixed, [heads] * 3, axis=0)
        scores = graph.op("FusedMatMul", queries, keys, transB=1, alpha=size**-0.5, domain=_CONTRIB)
        read = graph.op("Transpose", graph.op("MatMul", graph.op("Softmax", scores), values), perm=[1, 0, 2])
        read = graph.linear(graph.op("Reshape", read, [-1, heads * size]), *part["o"])
        state = graph.norm(read, state, *part["norm1"])
        wide = graph.gelu(graph.linear(state, *part["up"]))
        narrow = graph.linear(wide, *part["down"])
        state = graph.norm(narrow, state, *part["norm2"])
    return state


def _heads(graph: _Graph, network: Network, tokens: str) -> None:
    hidden = graph.gelu(graph.linear(graph.op("Gather", tokens, "firsts"), "hidden", network.hidden))
    graph.linear(hidden, "words", network.words, output="scores")
    per_kind = graph.op("Reshape", graph.linear(hidden, "links", network.links), [0, len(LINKS), -1])
    per_kind = graph.op("Transpose", per_kind, perm=[1, 0, 2])
    queries, keys, by_distance = graph.split(per_kind, [LINK_SIZE, LINK_SIZE, DISTANCES], axis=2)
    links = graph.op("FusedMatMul", queries, keys, transB=1, alpha=LINK_SIZE**-0.5, domain=_CONTRIB)
    position = graph.op("Range", 0, graph.op("Size", "firsts"), 1)
    distance = graph.op("Sub", position, graph.op("Unsqueeze", position, [1]))
    distance = graph.op("Add", graph.op("Clip", distance, -LINK_DISTANCE, LINK_DISTANCE), LINK_DISTANCE)
    distance = graph.op("Expand", distance, graph.op("Shape", links))
    graph.op("Add", links, graph.op("GatherElements", by_distance, distance, axis=2), output="links")


def save_decoding(decoding: Decoding, folder: Path) -> None:
    (folder / DECODING).write_text(json.dumps(asdict(decoding), indent=2) + "\n", encoding="utf-8")


def _build(network: Network, path: Path) -> None:
    graph = _Graph()
    _heads(graph, network, _encode(graph, network.encoder))
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [name]) for name in ("ids", "firsts")]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("scores", "links")]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "opinery", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=8,
    )
    onnx.save(model, path)


def export(network: Network, folder: Path) -> None:
    """Write the files that `opinery.neural.engine.NeuralEngine.load` reads, with default decoding settings."""
    folder.mkdir(parents=True, exist_ok=True)
    config = network.encoder.config
    if config.model_type in _BERT_SHAPED and config.hidden_act == "gelu":
        _build(network, folder / GRAPH)
    else:
        from opinery.learn.neural.tracing import trace

        trace(network, folder / GRAPH)
    network.tokenizer.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    save_decoding(Decoding(), folder)
