"""Exports an encoder of any other shape than BERT's, by tracing it. The graph is slower than the one built by hand."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from opinery.learn.neural.network import Network


class _OneWindow(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor, firsts: Tensor) -> tuple[Tensor, Tensor]:
        scores, links = self.network(ids[None], torch.ones_like(ids)[None], firsts[None])
        return scores[0], links[0]


def trace(network: Network, path: Path) -> None:
    example = tuple(map(torch.tensor, network.tokenizer(["a", "good", "little", "lamp", "."])))
    program = torch.onnx.export(
        _OneWindow(network.cpu()).eval(),
        example,
        input_names=["ids", "firsts"],
        output_names=["scores", "links"],
        dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}] * 2,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    del model.graph.value_info[:]  # Quantising infers the shapes anew, and trips over these.
    with TemporaryDirectory() as scratch:
        onnx.save(model, Path(scratch, path.name))
        quantize_dynamic(
            Path(scratch, path.name), path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
