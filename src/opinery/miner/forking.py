"""Extraction in forked processes, for the parse-based engines: they run in Python, where threads take turns."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor

from opinery.miner.engines import Engine
from opinery.miner.extraction import Found, Task, Threads, extract_tasks

AVAILABLE = sys.platform == "linux"  # Elsewhere forking is missing or unsafe.
_BATCHES_ON_THREADS = 2  # A small input is done before processes would pay.
_ENGINES: dict[str, Engine] = {}  # Filled only in a worker.


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start(engines: Mapping[str, Engine]) -> None:
    _ENGINES.update(engines)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent winds the workers down.
    # A worker that outlived a killed run would keep the run folder locked.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _work(tasks: Sequence[Task]) -> Found:
    return extract_tasks(_ENGINES.__getitem__, tasks)


class Forks(Threads):
    """Workers inherit the loaded engines, so they are forked anew when another language turns up."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._batches = 0
        self._engines: dict[str, Engine] = {}

    def submit(self, engines: Mapping[str, Engine], tasks: Sequence[Task]) -> Future[Found]:
        self._batches += 1
        if self._batches <= _BATCHES_ON_THREADS:
            return super().submit(engines, tasks)
        if self._batches == _BATCHES_ON_THREADS + 1 or not engines.keys() <= self._engines.keys():
            self._pool.shutdown()  # No thread may hold a lock at the fork.
            self._engines |= engines
            self._pool = ProcessPoolExecutor(self.count, multiprocessing.get_context("fork"), _start, (self._engines,))
        return self._pool.submit(_work, tasks)
