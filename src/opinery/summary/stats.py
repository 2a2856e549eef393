"""The intervals and tests that the summaries share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

ENOUGH = 10  # With fewer reviews than this, a share is "too few to say".
FALSE_ALARMS = 0.01  # The chance that a whole table of tests makes any claim by luck.
Z95 = 1.959964

Floats = NDArray[np.float64]


def wilson(share: str, size: str) -> str:
    """SQL for the columns `low` and `high`: the Wilson 95% interval of a share seen in `size` reviews."""
    centre = f"{share} + {Z95**2} / (2 * {size})"
    margin = f"{Z95} * sqrt({share} * (1 - {share}) / {size} + {Z95**2} / (4.0 * {size} * {size}))"
    scale = f"(1 + {Z95**2} / {size})"
    return f"abs(round(({centre} - {margin}) / {scale}, 4)) AS low, round(({centre} + {margin}) / {scale}, 4) AS high"


def differs(hits: ArrayLike, size: ArrayLike, other_hits: ArrayLike, other_size: ArrayLike) -> Floats:
    """Two-sided p-values that two shares are the same, by Fisher's exact test (twice the smaller tail)."""
    from scipy.stats import hypergeom

    k, n, other_k, other_n = (np.asarray(counts, np.int64) for counts in (hits, size, other_hits, other_size))
    # The lower tail of the hits is the upper tail of the misses.
    above = k * other_n >= other_k * n
    k, other_k = np.where(above, k, n - k), np.where(above, other_k, other_n - other_k)
    return np.minimum(1.0, 2 * np.asarray(hypergeom.sf(k - 1, n + other_n, k + other_k, n), np.float64))


def survives(p_values: Sequence[float] | Floats) -> NDArray[np.bool_]:
    """Which tests pass Holm's correction for having made them all."""
    p = np.asarray(p_values, np.float64)
    order = np.argsort(p, kind="stable")
    passed = np.empty(len(p), np.bool_)
    passed[order] = np.logical_and.accumulate(p[order] * np.arange(len(p), 0, -1) <= FALSE_ALARMS)
    return passed
