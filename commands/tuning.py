"""Tuning the process, which a command may do and a library may not.

Each trick saves a tenth of a real job, and must come before the libraries are imported.
"""

import atexit
import ctypes
import gc
import os
import platform
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD = -1, -2, -3  # glibc's names
ZEN_4 = re.compile(r"AuthenticAMD\ncpu family\s*: 25\n.* avx512f ", re.DOTALL)
FOR_THE_DEMO = {
    "THP_MEM_ALLOC_ENABLE": "1",
    "OMP_WAIT_POLICY": "passive",
    "OPENBLAS_THREAD_TIMEOUT": "4",
}


@cache
def tune_interpreter() -> None:
    # With `_keep_freed_pages`, it saves a tenth of the time of cleaning 60 bloggers.
    gc.set_threshold(100_000)  # the libraries' modules are a million objects that stay
    atexit.register(gc.freeze)
    sys.meta_path.insert(0, _SpacyWithoutTorch())


def tune_for_database(threads: int) -> None:
    if threads > 0:
        os.environ["POLARS_MAX_THREADS"] = str(threads)
    _keep_freed_pages()
    _avoid_slow_sorting()


def tune_for_demo() -> None:
    """Huge pages, and idle threads that do not spin: 40% of its CPU time, on busy cores."""
    for name, value in FOR_THE_DEMO.items():
        os.environ.setdefault(name, value)


class _SpacyWithoutTorch:
    """spaCy imports torch wherever it is installed: 12% of a 10 s run's CPU time, and 170 MB."""

    def find_spec(self, name: str, *_: Any) -> None:
        asking = sys.modules.get("thinc.compat")
        if name == "torch" and asking is not None and not hasattr(asking, "has_torch"):
            raise ModuleNotFoundError("The tokenizer needs no torch.", name=name)


def _keep_freed_pages() -> None:
    """Tasks then reuse each other's pages. `tune_interpreter` says what that saves."""
    arenas = 1 + (os.cpu_count() or 1) // 4
    tuning = f"narenas:{arenas},dirty_decay_ms:5000,oversize_threshold:0"
    os.environ.setdefault("_RJEM_MALLOC_CONF", tuning)  # Polars'
    if platform.libc_ver()[0] == "glibc":  # NumPy's
        libc = ctypes.CDLL(None)
        for option, megabytes in ((M_MMAP_THRESHOLD, 32), (M_TRIM_THRESHOLD, 128), (M_TOP_PAD, 64)):
            libc.mallopt(option, megabytes << 20)


def _avoid_slow_sorting() -> None:
    """On AMD's Zen 4, NumPy sorts five times as fast without AVX-512."""
    with suppress(OSError), Path("/proc/cpuinfo").open() as described:
        # NumPy refuses to load when both variables are set.
        if ZEN_4.search(described.read(4096)) and "NPY_ENABLE_CPU_FEATURES" not in os.environ:
            os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL")
