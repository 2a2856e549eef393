"""Extraction on a Ray cluster: the same batch function, with the engines loaded once in each worker."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace

from opinery import cluster
from opinery.errors import OpineryError
from opinery.io.setting import Setting
from opinery.miner.engines import LANGUAGES, Engine, Engines
from opinery.miner.extraction import Found, Task, extract_tasks
from opinery.records import Review

_LOADED: dict[str, Engines] = {}  # A worker process outlives its tasks.


@dataclass(frozen=True)
class _Work:
    """All that a worker needs to build the engines that the driver has."""

    engine: str | Engine
    setting: Setting
    corpus: dict[str, Sequence[Review]]
    fingerprint: str

    def __call__(self, tasks: Sequence[Task]) -> Found:
        if self.fingerprint not in _LOADED:
            engines = Engines(self.engine, self.setting, self.corpus.__getitem__)
            if isinstance(self.engine, str) and engines.fingerprint() != self.fingerprint:
                raise OpineryError(
                    "A worker has another model than this machine. "
                    "Install the same Opinery on every node, and put any domain folder at the same path there."
                )
            _LOADED.clear()
            _LOADED[self.fingerprint] = engines
        return extract_tasks(_LOADED[self.fingerprint], tasks)


def on_cluster(
    address: str, cores: int | None, engines: Engines, batches: Iterable[Sequence[Task]]
) -> Generator[Found, None, None]:
    corpus = {language: engines.corpus(language) if engines.counts_corpus else () for language in LANGUAGES}
    folder = engines.setting.folder
    work = _Work(
        engines.engine, replace(engines.setting, folder=folder and folder.absolute()), corpus, engines.fingerprint()
    )
    with cluster.connected(address, cores):
        yield from cluster.map_batches(work, batches)
