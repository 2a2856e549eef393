import os
import signal
from dataclasses import dataclass

import pytest

import opinery
from opinery import Opinion
from opinery.miner import extraction, forking
from opinery.miner.extraction import Task, on_this_machine

pytestmark = pytest.mark.skipif(not forking.AVAILABLE, reason="forks only on Linux")


@dataclass
class Reporter:
    language: str

    def extract(self, texts):
        if "fatal" in texts:
            os.kill(os.getpid(), signal.SIGKILL)
        return [[Opinion(polarity="neutral", property=self.language, feature=str(os.getpid()))] for _ in texts]


def test_a_late_language_reaches_the_workers_and_the_order_holds():
    tasks = [Task(str(number), "hr" if number == 7 else "en") for number in range(12)]
    found = [
        item for batch in on_this_machine(forking.Forks(2), Reporter, ([t] for t in tasks)) for item in batch.items()
    ]
    assert [(task, opinion.property) for task, (opinion,) in found] == [(task, task.language) for task in tasks]
    assert [opinion.feature == str(os.getpid()) for _, (opinion,) in found] == [True] * 2 + [False] * 10


def test_a_killed_worker_stops_the_run():
    batches = [[Task(text, "en")] for text in ("a", "b", "c", "fatal")]
    with pytest.raises(MemoryError):
        list(on_this_machine(forking.Forks(2), Reporter, batches))


def test_processes_give_what_one_thread_gives(sample_rows, monkeypatch):
    monkeypatch.setattr(extraction, "_BATCH_REVIEWS", 10)
    texts = [row["review"] for row in sample_rows[:60]]
    alone = opinery.extract(texts, engine="opine", threads=1)
    assert any(review.opinions for review in alone[20:])
    assert opinery.extract(texts, engine="opine", threads=2) == alone
