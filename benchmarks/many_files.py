"""`apply` on a folder of generated files, by real Dask workers, and after kills."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from pathlib import Path

import distributed
import generated
from measure import Version, apart, report

N_FILES = 100
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def cluster(version: Version, n_workers: int) -> Iterator[tuple[str, list[subprocess.Popen]]]:
    """The scheduler's address, and its workers of one thread, set up as docs/speed.md says."""
    (file := version.folder / "scheduler.json").unlink(missing_ok=True)
    env = os.environ | {"POLARS_MAX_THREADS": "1", "PYTHONPATH": str(version.folder)}
    with ExitStack() as stack:

        def dask(*args: object) -> subprocess.Popen:
            command = [sys.executable, "-m", "dask", *args, "--scheduler-file", file, *LOOPBACK]
            process = subprocess.Popen(list(map(str, command)), env=env, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", 0)
        workers = [dask("worker", "--nthreads", 1, "--no-nanny") for _ in range(n_workers)]
        with distributed.Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(n_workers, timeout=60)
        yield json.loads(file.read_text())["address"], workers


def contents(folder: Path) -> dict[str, str]:
    return {one.name: sha256(one.read_bytes()).hexdigest() for one in folder.iterdir()}


def peak_gb(process: subprocess.Popen) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


def measure(version: Version, n_tokens: int, n_compared: int) -> None:
    """All the files go to two workers, and the first `n_compared` of them also go other ways."""
    corpus, out = version.folder / "corpus", version.folder / "out"
    apart(generated.write_corpus, corpus, n_tokens, N_FILES)
    files = sorted(corpus.iterdir())
    version.afresh("run", *files[:2])
    some = files[:n_compared]

    def applied(n_workers: int, sources: list[Path]) -> float:
        shutil.rmtree(out, ignore_errors=True)
        with cluster(version, n_workers) as (address, workers):
            done = version.timed("apply", *sources, "--out", out, "--scheduler", address)
            peak = max(done.peak_gb, *map(peak_gb, workers))
        alone = 1 - done.stages["Applying"] / done.seconds
        note = f"peak {peak:.2f} GB a process; {alone:.1%} on the coordinator alone"
        report(f"apply of {len(sources)} files, {n_workers} workers", done.seconds, note)
        return done.seconds

    two = applied(2, files)
    expected = {name: one for name, one in contents(out).items() if corpus / name in some}
    two = two if some == files else applied(2, some)
    print(f"  Two workers are {applied(1, some) / two:.2f} times as fast as one.")

    shutil.rmtree(out)
    command = [sys.executable, "-m", "blackgram", "apply", *some, "--out", out]
    quiet = {"cwd": version.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        cluster(version, 2) as (address, workers),
        subprocess.Popen([*command, "--scheduler", address], **quiet) as coordinator,
    ):
        for victim, n_done in ((workers[0], len(some) // 4), (coordinator, len(some) // 2)):
            while len(list(out.glob("*.parquet"))) < n_done and coordinator.poll() is None:
                time.sleep(0.2)
            time.sleep(1)
            victim.kill()
    rest = version.timed("apply", *some, "--out", out)
    note = f"peak {rest.peak_gb:.2f} GB; the files are the same: {contents(out) == expected}"
    report("the rest on threads, after both were killed", rest.seconds, note)
