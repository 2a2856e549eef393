"""Runs a batch function on Ray Data. Needs the extra `ray`."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from opinery.errors import OpineryError, require_extra

In = TypeVar("In")
Out = TypeVar("Out")
_BATCHES_PER_CORE = 200  # A round of about two minutes: workers idle only at its end, and memory stays bounded.
_MOST_BATCHES = 20_000


@contextmanager
def connected(address: str, cores: int | None = None) -> Iterator[None]:
    """Joins the cluster at `address`, or starts one on loopback for "local". A program's own connection is kept."""
    require_extra("--ray", "ray", "ray")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == "local":  # Otherwise Ray takes work from the whole network, with no password.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")

    import ray

    if ray.is_initialized():
        yield
        return
    own: dict[str, Any] = {"include_dashboard": False, "num_cpus": cores} if address == "local" else {}
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own)
    except Exception as error:  # A start that times out raises the bare class.
        cause = str(error).splitlines()[0].rstrip(".")
        raise OpineryError(f"Ray at '{address}' cannot be used ({cause}). Give HOST:PORT, auto or local.") from None
    try:
        yield
    finally:
        ray.shutdown()


def map_batches(work: Callable[[In], Out], batches: Iterable[In]) -> Iterator[Out]:
    """The result of each batch, in order. Ray runs a batch again if its worker dies."""
    import pyarrow as pa
    import ray
    from ray import cloudpickle  # For transport only, as Ray does with `work` itself.

    def packed(value: object) -> pa.Table:
        return pa.table({"value": [cloudpickle.dumps(value)]})

    def run(block: pa.Table) -> pa.Table:
        try:
            return pa.concat_tables(packed(work(cloudpickle.loads(value))) for value in block["value"].to_pylist())
        except OpineryError as error:
            return packed(error)

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    remaining = iter(batches)
    size = min(_BATCHES_PER_CORE * max(int(ray.cluster_resources().get("CPU", 1)), 1), _MOST_BATCHES)
    while blocks := [packed(batch) for batch in islice(remaining, size)]:
        results: Any = ray.data.from_arrow(blocks).map_batches(run, batch_size=None, batch_format="pyarrow")
        try:
            for block in results.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
                for result in map(cloudpickle.loads, block["value"].to_pylist()):
                    if isinstance(result, OpineryError):
                        raise result
                    yield result
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise OpineryError(f"Ray failed ({cause}). Check that each node has Opinery, and resume.") from error
