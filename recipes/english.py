"""Rebuilds the shipped English model: python -m recipes.english DATA WORK

A base-size teacher learns from the public labels and then from the model-labelled corpus. A small student learns the
teacher's probabilities on the permitted text and on variations of it, with the corpus mixed in, and ends with a
short step on the corpus. A network that WORK
holds already is not trained again, so a stopped build resumes. The model ends up in WORK/model.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from opinery.learn.neural.examples import SPARSE, Example, from_labels, from_teacher
from opinery.learn.neural.export import export, save_decoding
from opinery.learn.neural.network import Network
from opinery.learn.neural.training import predict, train
from opinery.learn.neural.tuning import tune
from opinery.neural.engine import NeuralEngine
from opinery.neural.heads import HEADS
from opinery.neural.windows import windows
from opinery.text.sentences import split
from recipes import corpus
from recipes.variations import Variations

TEACHER = "FacebookAI/roberta-base"
STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
PUBLIC_WINDOWS = 7000
# The most windows that the teacher labels of each large source. The other sources go in whole.
TRANSFER_WINDOWS = {"tbod-hotels": 3500, "tbod-cars": 2500, "pros-cons": 12_000}
SWAPPED_PUBLIC_WINDOWS = 9000
REPLAYED_WINDOWS = 12_000


def public_examples(data: Path) -> list[Example]:
    """DMASTE and TBOD under their own, incomplete labels. Windows without a label are left out."""
    reviews = (review for _, review in corpus.documents(data).values() if review.opinions)
    found = (
        example for review in reviews for example in from_labels(corpus.without_test_sentences(review, data), SPARSE)
    )
    return random.Random(0).sample(
        [example for example in found if example.words[:, HEADS["opinion"]].any()], PUBLIC_WINDOWS
    )


def corpus_examples(data: Path, part: corpus.Part = "train") -> list[Example]:
    reviews = (corpus.without_test_sentences(review, data) for review in corpus.labelled(data, part))
    return [example for review in reviews for example in from_labels(review)]


def step(network: Network, checkpoint: Path, run: Callable[[], Iterator[float]]) -> None:
    if checkpoint.exists():
        network.load(checkpoint)
        return
    start = time.monotonic()
    for loss in run():
        print(f"{checkpoint.stem}: loss {loss:.3f} after {time.monotonic() - start:.0f} s", flush=True)
    network.save(checkpoint)


def trained_teacher(data: Path, work: Path) -> Network:
    teacher = Network.from_encoder(TEACHER, dropout=0)
    step(
        teacher,
        work / "teacher-public.safetensors",
        lambda: train(teacher, public_examples(data), epochs=1, rate=4e-5, batch_words=800),
    )
    step(
        teacher,
        work / "teacher.safetensors",
        lambda: train(teacher, corpus_examples(data), epochs=4, rate=5e-5, batch_words=700),
    )
    return teacher


def transfer_windows(data: Path) -> list[list[str]]:
    """The words of the permitted public text, window by window."""
    by_source = defaultdict(list)
    for source, review in corpus.documents(data).values():
        text = corpus.without_test_sentences(review, data).text
        by_source[source] += [[word.form for word in window.words] for window in windows(split(text))]
    sampler = random.Random(0)
    return [
        forms
        for source, found in by_source.items()
        for forms in sampler.sample(found, TRANSFER_WINDOWS.get(source, len(found)))
    ]


def student_examples(data: Path, teacher: Network) -> list[Example]:
    def taught(forms: list[list[str]]) -> list[Example]:
        return [from_teacher(forms[index], scores, links) for index, scores, links in predict(teacher, forms)]

    vary = Variations(data)
    labelled, public = corpus_examples(data), taught(transfer_windows(data))
    written = corpus.written("train")
    aspects = sorted({o.aspect.text.split()[-1].lower() for review in written for o in review.opinions if o.aspect})
    models = [*labelled, *labelled, *vary.random.sample(public, SWAPPED_PUBLIC_WINDOWS)]
    swapped = taught([vary.swapped(example, aspects) for example in models])
    untidy = [vary.misspelt(example) if vary.random.random() < 0.1 else example for example in public + swapped]
    return [*labelled, *map(vary.misspelt, labelled), *untidy]


def finish(student: Network, data: Path, transfer: list[Example]) -> Iterator[float]:
    """A short last step on the whole corpus, beside enough of the teacher's text that none of it is forgotten."""
    late = corpus_examples(data, "finish")
    examples = [*corpus_examples(data), *late, *late, *random.Random(0).sample(transfer, REPLAYED_WINDOWS)]
    return train(student, examples, epochs=2, rate=8e-5, batch_words=1000)


def folders(description: str | None) -> tuple[Path, Path]:
    """DATA and WORK, from the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    data, work = vars(parser.parse_args()).values()
    work.mkdir(parents=True, exist_ok=True)
    return data, work


def main() -> None:
    data, work = folders(__doc__)
    student = Network.from_encoder(STUDENT, dropout=0)

    transfer = cache(lambda: student_examples(data, trained_teacher(data, work)))
    step(
        student, work / "student.safetensors", lambda: train(student, transfer(), epochs=4, rate=3e-4, batch_words=1500)
    )
    step(student, work / "finished.safetensors", lambda: finish(student, data, transfer()))
    export(student, work / "model")
    save_decoding(tune(NeuralEngine.load(work / "model"), corpus.labelled(data, "dev")), work / "model")


if __name__ == "__main__":
    main()
