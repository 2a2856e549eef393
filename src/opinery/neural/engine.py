"""Runs the exported model."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from opinery.errors import OpineryError
from opinery.neural.decode import Decoding, Scores, decode
from opinery.neural.guide import Guide
from opinery.neural.models import DECODING, GRAPH, TOKENIZER, shipped
from opinery.neural.tokens import WordTokenizer
from opinery.neural.windows import Window, windows
from opinery.records import Opinion
from opinery.text.sentences import split


@dataclass(frozen=True)
class NeuralEngine:
    """Each window is run alone on one thread, so a result depends on neither the batch nor the thread count."""

    session: onnxruntime.InferenceSession
    tokenizer: WordTokenizer
    decoding: Decoding
    language: str = "en"
    guide: Guide | None = None

    @classmethod
    def load(cls, folder: Path | None = None, language: str = "en") -> NeuralEngine:
        """The model in `folder`, or else the shipped one for the language."""
        folder = folder or shipped(language)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would plan anew, and keep the plan, for every window length.
        try:
            session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
            tokenizer = WordTokenizer(Tokenizer.from_file(str(folder / TOKENIZER)))
            fields = json.loads((folder / DECODING).read_bytes())
            decoding = Decoding(**fields | {name: tuple(row) for name, row in fields.items() if isinstance(row, list)})
        except Exception as error:  # Neither library has a base class for its errors.
            raise OpineryError(f"The model in {folder} is damaged or incomplete. Copy or learn it again.") from error
        return cls(session, tokenizer, decoding, language)

    def scores(self, text: str) -> Iterator[tuple[Window, Scores, Scores]]:
        """Each window of the text, with its word scores and link scores."""
        for window in windows(split(text, self.language)):
            ids, firsts = self.tokenizer([word.form for word in window.words])
            inputs = {"ids": np.array(ids, np.int64), "firsts": np.array(firsts, np.int64)}
            scores, links = self.session.run(None, inputs)
            yield window, scores, links

    def extract(self, texts: Sequence[str]) -> list[list[Opinion]]:
        """The opinions of each text, in text order. Several threads may call this at once."""
        return [
            [found for scored in self.scores(text) for found, _ in decode(text, *scored, self.decoding, self.guide)]
            for text in texts
        ]
