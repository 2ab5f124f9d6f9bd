"""What every benchmark shares. Import it first: it sets the thread counts before NumPy loads."""

import multiprocessing
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "data"
sys.path.insert(0, str(ROOT / "scripts"))


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The least CPU seconds of several calls, and the result."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def report(case: str, ours: float, theirs: float, note: str = "") -> None:
    print(f"{case}: {ours:.3g} s against {theirs:.3g} s, {theirs / ours:.1f}x. {note}", flush=True)


def abide_series(folder: str, pattern: str = "*") -> list[Any]:
    import numpy as np

    paths = sorted((DATA / "abide" / folder).glob(f"{pattern}.1D"))
    if not paths:
        sys.exit(f"This benchmark needs {DATA}/abide/{folder}: see examples/README.md.")
    return [np.loadtxt(path) for path in paths]


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def peak_megabytes() -> int:
    """Of this process, on Linux."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) >> 10
