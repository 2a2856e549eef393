"""Where the shipped models lie, and the files of a model's folder."""

from pathlib import Path

GRAPH, TOKENIZER, DECODING = FILES = "model.onnx", "tokenizer.json", "decoding.json"
ENGLISH = Path(__file__).with_name("model")
MULTILINGUAL = Path(__file__).with_name("multilingual")
MIN_CONFIDENCE = 0.4  # On dev labels, precision rises up to here at no cost in F1.


def shipped(language: str) -> Path:
    return ENGLISH if language == "en" else MULTILINGUAL
