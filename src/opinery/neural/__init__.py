"""The default engine: a small encoder on ONNX Runtime. Nothing here needs torch."""
