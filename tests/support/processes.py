"""The `blackgram` command in a process of its own, to kill it or to cap what it may use.

Starting Python and its libraries takes seconds, so one server imports them, and forks for each
command. Run as a script, this file is that server.
"""

import gc
import json
import os
import resource
import signal
import subprocess
import sys
import traceback
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import import_module
from io import StringIO
from tempfile import TemporaryDirectory

PRELOADED = ("api", "etl.ingest.fill", "etl.runs.cut", "etl.output.export")


@contextmanager
def command_server():
    """Yields `run(*args, limits={"RLIMIT_…": n}, signal_at=(name, step))` -> (code, stderr).

    The signal comes just after the .sql file named `step` has run.
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # Each thread reserves memory, so a cap would otherwise depend on the machine's cores.
    env = os.environ | {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}
    with (
        TemporaryDirectory() as litter,  # of the killed
        subprocess.Popen(
            [sys.executable, "-P", __file__], env=env | {"TMPDIR": litter}, **pipes
        ) as server,
    ):

        def run(*args, limits=None, signal_at=None):
            request = [[str(arg) for arg in args], limits or {}, signal_at]
            print(json.dumps(request), file=server.stdin, flush=True)
            return tuple(json.loads(server.stdout.readline()))

        yield run


def preload():
    """All that a job does once in a process, short of starting the threads that a fork loses."""
    # A command comes first, since it keeps spaCy from importing torch.
    with redirect_stdout(StringIO()), suppress(SystemExit):
        import_module("blackgram.cli").main(["--version"])
    for module in PRELOADED:
        import_module(f"blackgram.{module}")
    import_module("blackgram.sql.schema").current_format()
    import_module("blackgram.etl.text.tokenizer").blank_tokenizer("en")
    import_module("pandas")  # pyarrow would, at its first table
    gc.freeze()


def _serve():
    preload()
    for line in sys.stdin:
        reading, writing = os.pipe()  # not a file, which a cap on file sizes would cut
        if (child := os.fork()) == 0:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(writing, 2)
            os._exit(_run(*json.loads(line)))
        os.close(writing)
        with os.fdopen(reading, errors="replace") as stderr:
            printed = stderr.read()
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        print(json.dumps([code, printed]), flush=True)


def _run(args, limits, signal_at):
    for name, value in limits.items():
        resource.setrlimit(getattr(resource, name), (value, value))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    if signal_at:
        _arm(signal.Signals[signal_at[0]], signal_at[1])
    try:
        import_module("blackgram.cli").main(args)
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stderr.flush()
    return 0


def _arm(number, step):
    sql = import_module("blackgram.sql")
    pending = [step]

    def then_signal(execute):
        def signalling(connection, name, /, **values):
            result = execute(connection, name, **values)
            if name in pending:
                pending.clear()
                os.kill(os.getpid(), number)
            return result

        return signalling

    sql.run = sql.schema.run = then_signal(sql.run)
    sql.table = then_signal(sql.table)


if __name__ == "__main__":
    _serve()
