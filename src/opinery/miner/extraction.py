"""Feeds reviews to an engine: decides their language, batches them, and keeps the threads busy."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from typing import Protocol, TypeVar

from opinery.records import Opinion, Review
from opinery.text.language import detect, main_language

T = TypeVar("T")
LANGUAGES = ("en",)
_FIRST_ROWS = 200
_BATCH_CHARACTERS = 25_000  # About half a second of one core, which is all that a killed run loses.
_BATCH_REVIEWS = 500


class Engine(Protocol):
    def extract(self, texts: Sequence[str]) -> list[list[Opinion]]: ...


class Progress(Protocol):
    def __call__(self, done: int, total: int) -> None: ...


def with_language(reviews: Iterable[Review], language: str | None) -> Iterator[tuple[Review, str | None]]:
    """Each review with its language. One in a language that no model reads comes back skipped."""
    remaining = iter(reviews)
    first = list(islice(remaining, _FIRST_ROWS))
    main = language or main_language(review.text for review in first)
    for review in chain(first, remaining):
        found = None if review.skipped else language or detect(review.text) or main
        yield (review if found in (None, *LANGUAGES) else replace(review, skipped="language not supported")), found


def _batches(items: Iterable[T], text: Callable[[T], str | None]) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(text(item) or "")
        if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_REVIEWS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def extract_batches(
    engine: Callable[[], Engine], items: Iterable[T], text: Callable[[T], str | None], threads: int
) -> Generator[list[tuple[T, list[Opinion]]], None, None]:
    """Batches of items with their opinions, in order. An item whose `text` is None passes through with none."""

    def work(loaded: Engine | None, batch: list[T]) -> list[tuple[T, list[Opinion]]]:
        texts = [*dict.fromkeys(filter(None, map(text, batch)))]
        found = dict(zip(texts, loaded.extract(texts) if loaded else [], strict=True))
        return [(item, found.get(text(item) or "", [])) for item in batch]

    pending: deque[Future[list[tuple[T, list[Opinion]]]]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for batch in _batches(items, text):
            pending.append(pool.submit(work, engine() if any(map(text, batch)) else None, batch))
            while pending and (len(pending) > 2 * threads or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
