"""Runs the exported model."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from opinery.neural.decode import Decoding, Scores, decode
from opinery.neural.tokens import WordTokenizer
from opinery.neural.windows import Window, windows
from opinery.records import Opinion
from opinery.text.sentences import split

SHIPPED = Path(__file__).with_name("model")
_FILES = "model.onnx", "tokenizer.json", "decoding.json"


def fingerprint(folder: Path = SHIPPED) -> str:
    """Changes whenever the model does."""
    return hashlib.sha256(b"".join((folder / name).read_bytes() for name in _FILES)).hexdigest()[:16]


class NeuralEngine:
    """Each window is run alone on one thread, so a result depends on neither the batch nor the thread count."""

    def __init__(self, session: onnxruntime.InferenceSession, tokenizer: WordTokenizer, decoding: Decoding) -> None:
        self.session, self.tokenizer, self.decoding = session, tokenizer, decoding

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> NeuralEngine:
        model, tokenizer, decoding = (folder / name for name in _FILES)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would plan anew, and keep the plan, for every window length.
        return cls(
            onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"]),
            WordTokenizer(Tokenizer.from_file(str(tokenizer))),
            Decoding(**json.loads(decoding.read_bytes())),
        )

    def scores(self, text: str) -> Iterator[tuple[Window, Scores, Scores]]:
        """Each window of the text, with its word scores and link scores."""
        for window in windows(split(text)):
            ids, firsts = self.tokenizer([word.form for word in window.words])
            inputs = {"ids": np.array(ids, np.int64), "firsts": np.array(firsts, np.int64)}
            scores, links = self.session.run(None, inputs)
            yield window, scores, links

    def extract(self, texts: Sequence[str]) -> list[list[Opinion]]:
        """The opinions of each text, in text order. Several threads may call this at once."""
        return [
            [opinion for scored in self.scores(text) for opinion, _ in decode(text, *scored, self.decoding)]
            for text in texts
        ]
