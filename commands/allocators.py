"""Tuning the process's allocators, which a command may do and a library may not."""

import ctypes
import os
import platform

M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD = -1, -2, -3  # glibc's names


def keep_freed_pages() -> None:
    """Tasks then reuse each other's pages, which halves the kernel's time. Polars comes after."""
    arenas = 1 + (os.cpu_count() or 1) // 4
    tuning = f"narenas:{arenas},dirty_decay_ms:5000,oversize_threshold:0"
    os.environ.setdefault("_RJEM_MALLOC_CONF", tuning)
    if platform.libc_ver()[0] == "glibc":  # NumPy's
        libc = ctypes.CDLL(None)
        for option, megabytes in ((M_MMAP_THRESHOLD, 32), (M_TRIM_THRESHOLD, 128), (M_TOP_PAD, 64)):
            libc.mallopt(option, megabytes << 20)
