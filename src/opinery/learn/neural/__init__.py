"""Trains the neural engine and exports it to ONNX. Needs the extra `train`."""

from importlib.util import find_spec

from opinery.errors import OpineryError

if not all(map(find_spec, ("torch", "transformers", "onnx", "onnxscript"))):
    raise OpineryError("Training needs the extra 'train'. In Opinery's folder, run: pip install \".[train]\"")

from opinery.learn.neural.finetune import learn

__all__ = ["learn"]
