"""The `blackgram` command, run in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache

import typer.main

from blackgram.cli import main

# Typer builds every command anew for each call, since a user's process makes only one.
typer.main.get_command = cache(typer.main.get_command)


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        assert self.code == 0, self.stderr
        return json.loads(self.stdout)


def blackgram(*args):
    stdout, stderr, code = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code or 0
    return Outcome(code, stdout.getvalue(), stderr.getvalue())
