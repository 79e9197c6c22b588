"""Timing a blackgram command as a user runs it: a new process, start-up included."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import pairwise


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
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Measured(ended - started, usage.ru_maxrss * bytes_per_unit / 1e9, stages)


def report(what: str, seconds: float, note: str = "") -> None:
    print(f"  {what:<58}{seconds:>8.2f} s  {note}", flush=True)
