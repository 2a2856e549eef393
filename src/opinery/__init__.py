"""Opinery: what customers praise and complain about, feature by feature, with counts and quotes."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from opinery.errors import OpineryError
from opinery.records import Analysis, Opinion, Review, Span

if TYPE_CHECKING:
    from pathlib import Path

    from opinery.miner.facade import Analyses, Miner
    from opinery.miner.results import Results
    from opinery.miner.settings import Sources

__version__ = "0.1.0"
__all__ = ["Analysis", "Miner", "OpineryError", "Opinion", "Results", "Review", "Span", "extract", "mine"]
_LOADED_ON_USE = {"Miner": "opinery.miner.facade", "Results": "opinery.miner.results"}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'opinery' has no attribute '{name}'")
    return getattr(import_module(_LOADED_ON_USE[name]), name)


def extract(texts: str | Iterable[str | None], **settings: Any) -> Analyses:
    """The opinions of each text, in order. `settings` are those of `Miner`."""
    from opinery.miner import Miner

    return Miner(**settings).extract(texts)


def mine(source: Sources, output: str | Path | None = None, *, by: str | None = None, **settings: Any) -> Results:
    """Mine files or a data frame into the run folder `output`, or a temporary one. `settings` are those of `Miner`."""
    from opinery.miner import Miner

    return Miner(**settings).mine(source, output, by=by)
