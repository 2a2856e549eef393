"""Rebuilds the static word vectors that placing and discovery compare phrases with: python -m recipes.vectors"""

import numpy as np
import simplemma
import torch
import wordfreq
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

from opinery.text.vocabulary import TABLE

ENCODERS = "sentence-transformers/all-mpnet-base-v2", "sentence-transformers/all-MiniLM-L12-v2"
CANDIDATES = 80_000
COMMON_ZIPF = 3.1
DIMENSIONS = 160


def wanted(word: str) -> bool:
    """Common words other than plurals, and rarer ones that a dictionary lists, which keeps misspellings out."""
    lemma = simplemma.lemmatize(word, lang="en")
    if wordfreq.zipf_frequency(word, "en") >= COMMON_ZIPF:
        return lemma.lower() == word or not word.endswith("s")
    return lemma == word and simplemma.is_known(word, lang="en")


def encode(name: str, words: list[str]) -> np.ndarray:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name, dtype=torch.bfloat16)
    ids = tokenizer(words)["input_ids"]
    lengths = np.array([len(row) for row in ids])
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, len(alike) // 500 + 1):
            with torch.inference_mode():
                vectors[batch] = model(torch.tensor([ids[i] for i in batch])).last_hidden_state.float().mean(1)
    return normalize(vectors)


def main() -> None:
    words = [
        word for word in wordfreq.top_n_list("en", CANDIDATES) if word.isascii() and word.isalpha() and wanted(word)
    ]
    vectors = PCA(DIMENSIONS, random_state=0).fit_transform(np.hstack([encode(name, words) for name in ENCODERS]))
    np.savez_compressed(
        TABLE,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        zipfs=np.array([wordfreq.zipf_frequency(word, "en") for word in words], np.float16),
        vectors=(vectors / np.abs(vectors).max(axis=1, keepdims=True) * 31).round().astype(np.int8),
    )


if __name__ == "__main__":
    main()
