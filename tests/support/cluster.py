"""Dask's own commands on loopback, each in a process of its own.

As in processes.py, one server imports the libraries, and forks. Run as a script, this file is it.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask_server():
    """Yields `dask(*args)`, whose block has the id of that process, and ends by killing it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # The profiler would wake a hundred times a second.
    env = os.environ | {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"}
    with subprocess.Popen([sys.executable, "-P", __file__], env=env, **pipes) as server:

        @contextmanager
        def dask(*args):
            print(json.dumps([*map(str, args), *LOOPBACK]), file=server.stdin, flush=True)
            process = int(server.stdout.readline())
            try:
                yield process
            finally:
                os.kill(process, signal.SIGKILL)

        yield dask


def _serve():
    sys.path.append(str(Path(__file__).parents[1]))
    from distributed.cli import dask_scheduler, dask_worker

    from support.processes import preload

    preload()
    children = []
    for line in sys.stdin:
        command, *args = json.loads(line)
        if (child := os.fork()) == 0:
            for stream in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            try:
                {"scheduler": dask_scheduler, "worker": dask_worker}[command].main(args)
            finally:
                os._exit(1)
        children.append(child)
        print(child, flush=True)
    # Only now, so that no other process can get the id of one that a test has yet to kill.
    for child in children:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


if __name__ == "__main__":
    _serve()
