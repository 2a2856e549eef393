"""The facade that the CLI and Python programs call."""

from opinery.miner.facade import Analyses, Miner

__all__ = ["Analyses", "Miner"]
