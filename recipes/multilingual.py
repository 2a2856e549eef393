"""Rebuilds the shipped model for Croatian and Japanese: python -m recipes.multilingual DATA WORK

A multilingual MiniLM first learns what the English student learns, from the same teacher (WORK may be that of
`recipes.english`). Its vocabulary is then cut to the three languages, and it learns from the Croatian and Japanese
corpora, with some of the English beside them. The model ends up in WORK/multilingual.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import torch
import wordfreq
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

from opinery.learn.neural.examples import SPARSE, Example, from_labels
from opinery.learn.neural.export import export, save_decoding
from opinery.learn.neural.network import Network
from opinery.learn.neural.training import train
from opinery.learn.neural.tuning import tune
from opinery.neural.engine import NeuralEngine
from opinery.neural.tokens import WordTokenizer
from opinery.records import Analysis, Opinion, Span
from recipes import corpus, english
from recipes.variations import Variations

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGES = "hr", "ja"
ENGLISH_WINDOWS = 40_000
REPLAYED_WINDOWS = 3000
CHABSA_SENTENCES = 400
# How many of its commonest words each language keeps the pieces of. wordfreq files Croatian under Serbo-Croatian.
COMMON_WORDS = {"en": 15_000, "sh": 60_000, "ja": 60_000}
EPOCHS = 6


def _with_vocabulary(tokenizer: Tokenizer, kept: Sequence[int]) -> Tokenizer:
    content = json.loads(tokenizer.to_str())
    content["model"]["vocab"] = [content["model"]["vocab"][piece] for piece in kept]
    content["added_tokens"] = [token for token in content["added_tokens"] if token["id"] in kept[:4]]
    return Tokenizer.from_str(json.dumps(content))


def cut_vocabulary(network: Network, examples: Sequence[Example]) -> None:
    """Keep the pieces of common words and of the training text, and single letters to spell the rest with."""
    tokenizer = network.tokenizer.tokenizer
    # The space before a stop would be a token of its own.
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Lowercase(), normalizers.Replace(Regex(r" (?=\p{P})"), "")]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")  # Japanese words have no space before.
    common = (word for language, size in COMMON_WORDS.items() for word in wordfreq.top_n_list(language, size))
    forms = {*common, *(form for example in examples for form in example.forms)}
    letters = {letter for form in forms for letter in form.lower()}
    used = set(WordTokenizer(tokenizer)(sorted(forms))[0])
    spelling = (piece for text, piece in tokenizer.get_vocab().items() if text.removeprefix("▁") in letters)
    kept = sorted({*range(4), *used, *spelling})  # The special tokens come first, and keep their numbers.
    network.tokenizer = WordTokenizer(_with_vocabulary(tokenizer, kept))
    network.encoder.set_input_embeddings(
        torch.nn.Embedding.from_pretrained(network.encoder.get_input_embeddings().weight[kept])
    )


def chabsa_examples(data: Path) -> list[Example]:
    """Company reports with targets but no opinion words. They teach where a Japanese noun phrase starts and ends."""
    files = sorted((data / "train/chabsa/chABSA").glob("*.json"))
    sentences = [sentence for file in files for sentence in json.loads(file.read_bytes())["sentences"]]
    reviews = (
        Analysis(
            "",
            sentence["sentence"],
            "ja",
            tuple(
                Opinion(aspect=Span.of(sentence["sentence"], label["from"], label["to"]), polarity=label["polarity"])
                for label in sentence["opinions"]
            ),
        )
        for sentence in random.Random(0).sample([s for s in sentences if s["opinions"]], CHABSA_SENTENCES)
    )
    return [example for review in reviews for example in from_labels(review, replace(SPARSE, unlabelled=0))]


def own_examples(data: Path) -> list[Example]:
    """A copy of the written corpora for each epoch, varied as hasty writers vary: with slips, and without stops."""
    vary = Variations(data)
    written = (review for language in LANGUAGES for review in corpus.written("train", language))
    examples = []
    for review in [corpus.without_test_sentences(review, data) for review in written] * EPOCHS:
        stops = vary.random.choices(["", ",、", ",、.。!！"], [6, 2, 2] if review.language == "hr" else [8, 1, 1])[0]
        hasty = replace(review, text=review.text.translate(dict.fromkeys(map(ord, stops), " ")))
        examples += [vary.misspelt(each) if vary.random.random() < 0.1 else each for each in from_labels(hasty)]
    return examples


def finish(student: Network, data: Path, own: list[Example], transfer: list[Example]) -> Iterator[float]:
    examples = [*own, *chabsa_examples(data), *random.Random(0).sample(transfer, REPLAYED_WINDOWS)]
    return train(student, examples, epochs=1, rate=2e-4, head_rate=2e-3, batch_words=600)


def main() -> None:
    data, work = english.folders(__doc__)
    student, own = Network.from_encoder(ENCODER, dropout=0), own_examples(data)

    @cache
    def transfer() -> list[Example]:
        taught = english.student_examples(data, english.trained_teacher(data, work))
        return random.Random(0).sample(taught, ENGLISH_WINDOWS)

    english.step(
        student,
        work / "ml-english.safetensors",
        lambda: train(student, transfer(), epochs=1, rate=1.5e-4, batch_words=1000),
    )
    cut_vocabulary(student, own)
    english.step(student, work / "ml-finished.safetensors", lambda: finish(student, data, own, transfer()))
    export(student, work / "multilingual")
    dev = [review for language in LANGUAGES for review in corpus.written("dev", language)]
    save_decoding(tune(NeuralEngine.load(work / "multilingual"), dev), work / "multilingual")


if __name__ == "__main__":
    main()
