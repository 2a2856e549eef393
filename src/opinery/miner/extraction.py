"""Feeds reviews to an engine: decides their language, batches them, and keeps the threads busy."""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple, Protocol, TypeVar

from opinery.miner.engines import Engine
from opinery.records import Opinion, Review
from opinery.text.language import detector

T = TypeVar("T")
_FIRST_ROWS = 200
_BATCH_CHARACTERS = 25_000  # About half a second of one core, which is all that a killed run loses.
_BATCH_REVIEWS = 500


class Progress(Protocol):
    def __call__(self, done: int, total: int) -> None: ...


class Task(NamedTuple):
    """A text to extract from."""

    text: str
    language: str


Found = dict[Task, list[Opinion]]
Runner = Callable[[Iterable[Sequence[Task]]], Generator[Found, None, None]]  # Gives each batch's results, in order.


def with_language(
    reviews: Iterable[Review], language: str | None, supported: Collection[str]
) -> Iterator[tuple[Review, str | None]]:
    """Each review with its language. One in a language that the engine does not read comes back skipped."""
    remaining = iter(reviews)
    first = list(islice(remaining, _FIRST_ROWS))
    detect = detector([] if language else (review.text for review in first))
    for review in chain(first, remaining):
        found = None if review.skipped else language or detect(review.text)
        yield (review if found in (None, *supported) else replace(review, skipped="language not supported")), found


def task_of(review: Review, language: str | None) -> Task | None:
    return Task(review.text, language) if language and not review.skipped else None


def _batches(items: Iterable[tuple[T, Task | None]]) -> Iterator[list[tuple[T, Task | None]]]:
    batch = []
    size = 0
    for item, task in items:
        batch.append((item, task))
        size += len(task.text) if task else 0
        if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_REVIEWS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def extract_tasks(engines: Callable[[str], Engine], tasks: Sequence[Task]) -> Found:
    """The batch function: the opinions of each distinct task."""
    found: Found = {}
    for language in {task.language for task in tasks}:
        alike = [*dict.fromkeys(task for task in tasks if task.language == language)]
        found |= zip(alike, engines(language).extract([task.text for task in alike]), strict=True)
    return found


class Threads:
    """Workers for engines that release the GIL."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: Executor = ThreadPoolExecutor(count)

    def submit(self, engines: Mapping[str, Engine], tasks: Sequence[Task]) -> Future[Found]:
        return self._pool.submit(extract_tasks, engines.__getitem__, tasks)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def on_this_machine(
    workers: Threads, engines: Callable[[str], Engine], batches: Iterable[Sequence[Task]]
) -> Generator[Found, None, None]:
    pending: deque[Future[Found]] = deque()
    try:
        for tasks in batches:
            loaded = {language: engines(language) for language in {task.language for task in tasks}}
            pending.append(workers.submit(loaded, tasks))
            while pending and (len(pending) > 2 * workers.count or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise MemoryError from None  # That is what a worker process is killed for.
    finally:
        workers.close()


def extract_batches(
    run: Runner, items: Iterable[tuple[T, Task | None]]
) -> Generator[list[tuple[T, list[Opinion] | None]], None, None]:
    """Batches of items with their opinions, in order. An item without a task passes through with None."""
    waiting: deque[list[tuple[T, Task | None]]] = deque()

    def tasks() -> Iterator[list[Task]]:
        for batch in _batches(items):
            waiting.append(batch)
            yield [task for _, task in batch if task]

    with closing(run(tasks())) as results:
        for found in results:
            yield [(item, found[task] if task else None) for item, task in waiting.popleft()]
