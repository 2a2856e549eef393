"""The one training loop, and batched scoring with a network in torch."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from opinery.learn.neural.examples import Example, Values
from opinery.learn.neural.network import Network
from opinery.neural.decode import Scores
from opinery.neural.heads import layout

_HEAD_WEIGHTS = {"opinion": 1.5, "polarity": 1.5, "strength": 2.0, "property": 0.9, "subject": 1.5, "feature": 1.0}
_OTHER_HEADS = 0.4
_LINK_WEIGHTS = 1.0, 0.4, 0.5


def _batches(lengths: Sequence[int], words: int) -> list[list[int]]:
    """Indices grouped by length, so that little is padding. A batch holds about `words` words."""
    batches: list[list[int]] = [[]]
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batches[-1] and (len(batches[-1]) + 1) * (lengths[index] + 2) > words:
            batches.append([])
        batches[-1].append(index)
    return batches if lengths else []


@cache
def _has_bfloat16(device: str) -> bool:
    """Where it is only emulated, it is many times slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(able for name, able in torch.cpu.get_capabilities().items() if name.endswith("_bf16"))


def _run(network: Network, forms: Sequence[list[str]]) -> tuple[Tensor, Tensor]:
    device = network.words.weight.device
    ids, firsts = ([torch.tensor(row) for row in rows] for rows in zip(*map(network.tokenizer, forms), strict=True))
    inputs = [pad_sequence(rows, batch_first=True).to(device) for rows in (ids, [*map(torch.ones_like, ids)], firsts)]
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device.type)):
        scores, links = network(*inputs)
    padding = inputs[2] == 0  # No word starts at token 0.
    return scores, links.masked_fill(padding[:, None, None], -30)


def _stack(arrays: Sequence[Values], like: Tensor) -> Tensor:
    stacked = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), np.float32)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked).to(like.device)


def _loss(network: Network, batch: Sequence[Example]) -> Tensor:
    scores, links = _run(network, [example.forms for example in batch])
    words, word_weights, holds, choices, link_weights = (
        _stack([getattr(example, name) for example in batch], scores)
        for name in ("words", "word_weights", "links", "choices", "link_weights")
    )
    per_link = binary_cross_entropy_with_logits(links, holds, reduction="none").sum(-1) * 0.3
    per_link = per_link - (choices * links.log_softmax(-1)).sum(-1)
    loss = (per_link * link_weights).sum((0, 2)) @ links.new_tensor(_LINK_WEIGHTS)
    for number, (name, head) in enumerate(layout(scores.shape[-1]).items()):
        if head.stop - head.start == 1:
            per_word = binary_cross_entropy_with_logits(scores[..., head], words[..., head], reduction="none")
        else:
            per_word = -words[..., head] * scores[..., head].log_softmax(-1)
        loss = loss + _HEAD_WEIGHTS.get(name, _OTHER_HEADS) * (per_word.sum(-1) * word_weights[..., number]).sum()
    return loss


def train(
    network: Network,
    examples: Sequence[Example],
    *,
    epochs: int,
    rate: float,
    head_rate: float = 1e-3,
    batch_words: int = 600,
    seed: int = 0,
) -> Iterator[float]:
    """Train in place, yielding the mean loss per word after each epoch. Nothing happens unless it is iterated."""
    shuffler = random.Random(seed)
    torch.manual_seed(seed)
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    heads = [value for name, value in network.named_parameters() if not name.startswith("encoder.")]
    encoder = [value for value in network.encoder.parameters() if value.requires_grad]
    groups = [{"params": encoder, "lr": rate}, {"params": heads, "lr": head_rate}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    order = list(examples)
    steps = epochs * len(_batches([len(example.forms) for example in order], batch_words))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, _warm_up_and_decay(steps))
    for _ in range(epochs):
        network.train()
        shuffler.shuffle(order)
        batches = _batches([len(example.forms) for example in order], batch_words)
        shuffler.shuffle(batches)
        total = 0.0
        for batch in batches:
            loss = _loss(network, [order[index] for index in batch])
            (loss / batch_words).backward()
            torch.nn.utils.clip_grad_norm_(encoder + heads, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            total += loss.item()
        yield total / sum(len(example.forms) for example in order)


def _warm_up_and_decay(steps: int) -> Callable[[int], float]:
    warm = min(steps / 10, 150)
    return lambda step: min((step + 1) / warm, (steps - step) / (steps - warm), 1)


def predict(network: Network, forms: Sequence[list[str]]) -> Iterator[tuple[int, Scores, Scores]]:
    """Each window's index, word scores and link scores, shortest window first."""
    network.eval()
    for batch in _batches([len(words) for words in forms], 2000):
        with torch.inference_mode():
            scores, links = (part.cpu().numpy() for part in _run(network, [forms[index] for index in batch]))
        for row, index in enumerate(batch):
            size = len(forms[index])
            yield index, scores[row, :size], links[row, :, :size, :size]
