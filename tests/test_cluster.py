"""`mine --ray` on a real cluster of two nodes, on loopback."""

import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import opinery
from opinery import OpineryError
from opinery.miner import extraction
from opinery.miner.engines import shipped

OUTPUTS = "summary.csv", "opinions.parquet", "reviews.parquet", "taxonomy.yaml"


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        from ray import cloudpickle
        from ray.cluster_utils import Cluster

        cloudpickle.register_pickle_by_value(sys.modules[__name__])
        node = {"num_cpus": 1, "object_store_memory": 100 << 20}
        cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        cluster.add_node(**node)
        assert cluster.address.startswith("127.0.0.1:")
        yield cluster.address
        cluster.shutdown()


@pytest.fixture(scope="module")
def alone(sample):
    return opinery.mine(sample)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(extraction, "_BATCH_REVIEWS", 20)


@dataclass
class Mortal:
    """The shipped engine, whose process is killed once, on reaching a certain review."""

    fatal: str
    grave: Path

    def extract(self, texts):
        if self.fatal in texts and not self.grave.exists():
            self.grave.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return shipped("en").extract(texts)


def assert_same(run, other):
    assert [(run / name).read_bytes() for name in OUTPUTS] == [(other / name).read_bytes() for name in OUTPUTS]


def test_the_command_writes_the_same_run(address, alone, sample, command, tmp_path):
    subprocess.run(command("mine", sample, "-o", tmp_path, "--ray", address), check=True, capture_output=True)
    assert_same(tmp_path, alone.path)


def test_a_killed_worker_changes_nothing(address, alone, sample, sample_rows, tmp_path):
    engine = Mortal(sample_rows[150]["review"], tmp_path / "killed")
    results = opinery.mine(sample, ray=address, engine=engine, min_confidence=0.4)
    assert engine.grave.exists()
    assert_same(results.path, alone.path)


def test_a_worker_with_another_model_stops_the_run(address, sample, monkeypatch):
    monkeypatch.setattr("opinery.miner.engines.__version__", "another")
    with pytest.raises(OpineryError, match="another model"):
        opinery.mine(sample, ray=address)
