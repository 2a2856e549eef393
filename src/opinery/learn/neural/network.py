"""The trainable model: any Hugging Face encoder under the heads of `opinery.neural.heads`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from opinery.errors import OpineryError
from opinery.neural.heads import HEADS, LINK_DISTANCE, LINK_SIZE, LINKS, WIDTH, own_width
from opinery.neural.tokens import WordTokenizer

HIDDEN = 384
DISTANCES = 2 * LINK_DISTANCE + 1


class Network(nn.Module):
    """Scores each word, and each pair of words for each kind of link."""

    def __init__(self, encoder: PreTrainedModel, tokenizer: WordTokenizer, width: int = WIDTH) -> None:
        super().__init__()
        self.encoder, self.tokenizer = encoder, tokenizer
        # Frozen, so that words absent from the labels stay close to their neighbours that are present.
        encoder.get_input_embeddings().requires_grad_(False)
        self.hidden = nn.Linear(encoder.config.hidden_size, HIDDEN)
        self.words = nn.Linear(HIDDEN, width)
        self.links = nn.Linear(HIDDEN, len(LINKS) * (2 * LINK_SIZE + DISTANCES))
        self.words.bias.data[HEADS["opinion"]] = -2

    @classmethod
    def from_encoder(cls, name: str, dropout: float = 0.1) -> Network:
        """New heads on a pretrained encoder, given by hub name or folder."""
        try:
            config = AutoConfig.from_pretrained(name, attention_probs_dropout_prob=0.0, hidden_dropout_prob=dropout)
            tokenizer = WordTokenizer(AutoTokenizer.from_pretrained(name).backend_tokenizer)
            # On windows this short, plain attention trains faster than the fused kernel.
            encoder = AutoModel.from_pretrained(name, config=config, attn_implementation="eager", dtype=torch.float32)
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0].rstrip(".")
            raise OpineryError(
                f"'{name}' cannot be loaded as an encoder ({cause}). Give its Hugging Face name, or its folder."
            ) from None
        return cls(encoder, tokenizer)

    def widen(self, features: Sequence[str], learnt: Sequence[str | None] = ()) -> None:
        """Give it heads of its own. Those that it has already stay, as do the columns of the `learnt` features."""
        old, self.words = self.words, nn.Linear(HIDDEN, own_width(len(features)))
        self.words.weight.data[:] = self.words.bias.data[:] = 0
        self.words.bias.data[WIDTH] = -4
        columns = {column: column for column in range(min(old.out_features, own_width(0)))}
        columns |= {own_width(i): own_width(learnt.index(path)) for i, path in enumerate(features) if path in learnt}
        for new, earlier in ((self.words.weight, old.weight), (self.words.bias, old.bias)):
            new.data[[*columns]] = earlier.data[[*columns.values()]]

    def save(self, path: Path) -> None:
        save_model(self, str(path))

    def load(self, path: Path) -> None:
        load_model(self, path)

    def forward(self, ids: Tensor, mask: Tensor, firsts: Tensor) -> tuple[Tensor, Tensor]:
        """Scores shaped (batch, word, head) and links shaped (batch, kind, from, to)."""
        tokens = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        words = tokens.gather(1, firsts[..., None].expand(-1, -1, tokens.shape[-1]))
        hidden = nn.functional.gelu(self.hidden(words))
        per_kind = self.links(hidden).float().unflatten(-1, (len(LINKS), -1)).transpose(1, 2)
        queries, keys, by_distance = per_kind.split([LINK_SIZE, LINK_SIZE, DISTANCES], dim=-1)
        position = torch.arange(firsts.shape[1], device=ids.device)
        distance = (position[None] - position[:, None]).clamp(-LINK_DISTANCE, LINK_DISTANCE) + LINK_DISTANCE
        links = (queries @ keys.transpose(-1, -2)).float() * LINK_SIZE**-0.5
        return self.words(hidden).float(), links + by_distance.gather(-1, distance.expand(*links.shape))
