"""An executor on a Dask cluster whose workers share the coordinator's work folder."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from ...errors import BlackgramError

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 60


@contextmanager
def cluster_executor(address: str, folder: Path) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError as error:
        raise BlackgramError(
            "--scheduler needs Dask.\nInstall it with: pip install 'blackgram[cluster]'"
        ) from error
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BlackgramError(
            f"No Dask scheduler answers at {address}: {error}\n"
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise BlackgramError(
                f"The scheduler at {address} has no workers.\n"
                f"Start some with `dask worker {address}`."
            ) from error
        _check_workers(client, folder)
        try:
            yield client.get_executor(pure=False)
        except distributed.KilledWorker as error:
            raise BlackgramError(
                "A task killed every worker that tried it, most likely for want of memory.\n"
                "Give the workers more, and run the command again: it resumes."
            ) from error


def _check_workers(client: Any, folder: Path) -> None:
    marker = folder / f"marker-{uuid4().hex}"
    marker.touch()
    try:
        seen = client.run(Path.exists, marker)
    finally:
        marker.unlink()
    if blind := sorted(worker for worker, sees in seen.items() if not sees):
        raise BlackgramError(
            f"The worker {blind[0]} cannot see the work folder {folder.parent.parent}.\n"
            "Give --work-dir a folder that has the same path on every machine."
        )
    for package in ("blackgram", "polars"):  # tasks compare the hashes that Polars makes
        ours = version(package)
        for worker, theirs in client.run(version, package, on_error="return").items():
            if theirs != ours:
                raise BlackgramError(
                    f"The worker {worker} does not have {package} {ours}.\nInstall it there."
                )
