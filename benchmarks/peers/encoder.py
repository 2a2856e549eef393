"""The bare int8 MiniLM-L6 encoder: python encoder.py SENTENCES FOLDER RUNS BATCH

The two cores are shared among RUNS concurrent runs. Batches hold sentences of like length, to save padding.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

REPOSITORY, GRAPH, TOKENIZER = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx", "tokenizer.json"


def main(sentences: Path, folder: Path, runs: int, size: int) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2 // runs
    session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(512)
    encoded = tokenizer.encode_batch_fast(sentences.read_text(encoding="utf-8").splitlines())
    tokens = sorted((one.ids for one in encoded), key=len)

    def encode(start: int) -> None:
        batch = tokens[start : start + size]
        ids = np.array([one + [0] * (len(batch[-1]) - len(one)) for one in batch])
        session.run(None, {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids})

    with ThreadPoolExecutor(runs) as pool:
        list(pool.map(encode, range(0, len(tokens), size)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
