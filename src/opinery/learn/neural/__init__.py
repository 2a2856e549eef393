"""Trains the neural engine and exports it to ONNX. Needs the extra `train`."""

from opinery.errors import require_extra

require_extra("Training", "train", "torch", "transformers", "onnx", "onnxscript")

from opinery.learn.neural.finetune import learn  # noqa: E402

__all__ = ["learn"]
