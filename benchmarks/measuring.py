"""Measures a whole process on Linux: its seconds, and the peak memory of it and its descendants.

A child's peak starts at its parent's, so this file also runs as the small parent of the process to measure.
"""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_EVERY = 0.5  # Seconds between looks at the descendants.


class Cost(NamedTuple):
    """`fault` says why there is no figure. `said` is the last line printed."""

    seconds: float = 0
    megabytes: float = 0
    fault: str = ""
    said: str = ""

    def __str__(self) -> str:
        return self.fault or f"{self.seconds:.{1 if self.seconds >= 2 else 2}f} s, {self.megabytes:,.0f} MB"


def descendants(pid: int) -> list[int]:
    children = defaultdict(list)
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # It has just ended.
            children[int(stat.read_bytes().rpartition(b")")[2].split()[1])].append(int(stat.parent.name))
    found = children[pid]
    for child in found:
        found += children[child]
    return found


def megabytes(pid: int, file: str, field: str) -> float:
    try:
        return sum(map(int, re.findall(rf"^{field}:\s+(\d+)", Path(f"/proc/{pid}/{file}").read_text(), re.M))) / 1024
    except OSError:
        return 0


def measure(*command: object, limit: float = 0) -> Cost:
    """Runs the command, and stops it after `limit` seconds if that is given."""
    launcher = [sys.executable, "-IS", __file__, str(limit), *map(str, command)]
    return Cost(*json.loads(subprocess.run(launcher, stdout=subprocess.PIPE, check=True).stdout))


def _launch(limit: float, command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    shared, stopped, tail = [0.0], threading.Event(), b""

    def watch() -> None:
        while True:
            time.sleep(_EVERY)
            tree = descendants(os.getpid())
            if len(tree) > 1:  # Proportional sizes count a page once, however many processes share it.
                shared.append(sum(megabytes(pid, "smaps_rollup", "Pss") for pid in tree))
            if 0 < limit < time.perf_counter() - start:
                stopped.set()
                for pid in tree:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
    while output := process.stdout.read1():
        tail = (tail + output)[-1000:]
    _, process.returncode, usage = os.wait4(process.pid, 0)
    seconds, said = time.perf_counter() - start, tail.decode(errors="replace").strip().rpartition("\n")[2]
    fault = f"stopped after {limit:.0f} s" if stopped.is_set() else f"failed: {said[:90]}" if process.returncode else ""
    return Cost(seconds, max(usage.ru_maxrss / 1024, *shared), fault, said)


if __name__ == "__main__":
    print(json.dumps(_launch(float(sys.argv[1]), sys.argv[2:])))
