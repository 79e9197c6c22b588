"""Timing a blackgram command as a user runs it: a new process, start-up included."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from multiprocessing import get_context
from typing import Any

MAXRSS_PER_GB = 1e9 if sys.platform == "darwin" else 1e9 / 1024


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_gb: float
    stages: dict[str, float]


def blackgram(*args: object) -> Measured:
    started = time.perf_counter()
    command = [sys.executable, "-m", "blackgram", *map(str, args)]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    lines = [(time.perf_counter(), line) for line in process.stderr]
    _, status, usage = os.wait4(process.pid, 0)
    ended = time.perf_counter()
    if status:
        sys.exit("".join(line for _, line in lines))
    starts = [(at, line.partition("...")[0]) for at, line in lines if line.endswith("...\n")]
    stages = {name: end - at for (at, name), (end, _) in pairwise([*starts, (ended, "")])}
    return Measured(ended - started, usage.ru_maxrss / MAXRSS_PER_GB, stages)


def apart(function: Callable[..., Any], *args: object) -> Any:
    """Call it in a new process, since a later command's peak would count this one's memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def report(what: str, seconds: float, note: str = "") -> None:
    print(f"  {what:<58}{seconds:>8.2f} s  {note}", flush=True)
