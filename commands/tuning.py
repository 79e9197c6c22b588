"""Tuning the process for its libraries, which a command may do and a library may not."""

import ctypes
import os
import platform
import re
from contextlib import suppress
from pathlib import Path

M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD = -1, -2, -3  # glibc's names
ZEN_4 = re.compile(r"AuthenticAMD\ncpu family\s*: 25\n.* avx512f ", re.DOTALL)


def keep_freed_pages() -> None:
    """Tasks then reuse each other's pages, which halves the kernel's time. Polars comes after."""
    arenas = 1 + (os.cpu_count() or 1) // 4
    tuning = f"narenas:{arenas},dirty_decay_ms:5000,oversize_threshold:0"
    os.environ.setdefault("_RJEM_MALLOC_CONF", tuning)
    if platform.libc_ver()[0] == "glibc":  # NumPy's
        libc = ctypes.CDLL(None)
        for option, megabytes in ((M_MMAP_THRESHOLD, 32), (M_TRIM_THRESHOLD, 128), (M_TOP_PAD, 64)):
            libc.mallopt(option, megabytes << 20)


def avoid_slow_sorting(cpu_info: Path = Path("/proc/cpuinfo")) -> None:
    """On AMD's Zen 4, NumPy sorts five times as fast without AVX-512. NumPy comes after."""
    with suppress(OSError), cpu_info.open() as described:
        if ZEN_4.search(described.read(4096)) and "NPY_ENABLE_CPU_FEATURES" not in os.environ:
            os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL")
