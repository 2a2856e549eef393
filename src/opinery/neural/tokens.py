"""Turns words into the encoder's input."""

from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

_PIECES_PER_WORD = 5  # Enough to know a word by, and it keeps any window within the encoder's 512 positions.
_FIRST_UNSPACED = "\u3000"


class WordTokenizer:
    """Tokenises word by word, so that each distinct word costs one call."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._open, self._close = tokenizer.encode("").ids
        self._filler = tokenizer.encode("-", add_special_tokens=False).ids
        self._pieces = lru_cache(100_000)(self._encode)

    def _encode(self, form: str) -> list[int]:
        # A leading space is how most vocabularies mark the start of a word, in scripts that have spaces.
        spaced = " " + form if form < _FIRST_UNSPACED else form
        return self.tokenizer.encode(spaced, add_special_tokens=False).ids[:_PIECES_PER_WORD] or self._filler

    def __call__(self, forms: Sequence[str]) -> tuple[list[int], list[int]]:
        """The token ids, and the position of each word's first token."""
        ids = [self._open]
        firsts = []
        for form in forms:
            firsts.append(len(ids))
            ids += self._pieces(form)
        ids.append(self._close)
        return ids, firsts
