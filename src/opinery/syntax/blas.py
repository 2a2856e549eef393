"""Has spaCy multiply with NumPy's BLAS, which is several times as fast as its own, on the calling thread alone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from threadpoolctl import ThreadpoolController

if TYPE_CHECKING:
    from spacy.language import Language

_lock, _limit = Lock(), ExitStack()
_users = 0
_controller = cache(ThreadpoolController)


def sped_up(nlp: Language) -> Language:
    from thinc.api import NumpyOps

    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        for layer in component.model.walk() if hasattr(component, "model") else ():
            layer.ops = ops
    return nlp


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the first thread to come sets it and the last to leave lifts it."""
    global _users
    with _lock:
        _users += 1
        if _users == 1:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
