"""Timing a blackgram command as a user runs it: a new process, start-up included."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Any

MAXRSS_PER_GB = 1e9 if sys.platform == "darwin" else 1e9 / 1024


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_gb: float
    stages: dict[str, float]


@dataclass(frozen=True)
class Version:
    """A copy of the code, with a folder of its own to work in."""

    folder: Path

    @classmethod
    def at(cls, folder: Path, commit: str | None = None) -> "Version":
        """Of that commit, or else of the checkout as it is. It is compiled, as if installed."""
        (code := folder / "blackgram").mkdir(parents=True)
        git = partial(subprocess.check_output, cwd=Path(__file__).parents[1])
        commit = commit or git(["git", "stash", "create"], text=True).strip() or "HEAD"
        subprocess.run(["tar", "-x"], input=git(["git", "archive", commit]), cwd=code, check=True)
        compileall.compile_dir(code, quiet=1)
        return cls(folder)

    @property
    def database(self) -> Path:
        return self.folder / "blackgram.duckdb"

    def timed(self, *args: object) -> Measured:
        return blackgram(*args, folder=self.folder)

    def afresh(self, *args: object) -> Measured:
        self.database.unlink(missing_ok=True)
        return self.timed(*args)

    def run(self, *args: object) -> Measured:
        return self.afresh("run", *args, "--out", "out.parquet")


def blackgram(*args: object, folder: Path | None = None) -> Measured:
    """Python takes the package from `folder`, if it is there."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "blackgram", *map(str, args)]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, cwd=folder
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
