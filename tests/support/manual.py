"""The manual's examples, run as a reader would run them, but in this process where they can be.

A block of `sh`, `python` or `sql` is an example. An `output` block right after it is what it prints
on stdout, but for timings and the width of columns; `...` stands for anything. In `output varies`,
decimal numbers may differ too, since a model's weights depend on the processor.
"""

import doctest
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

import typer

from blackgram.cli import app
from support.cli import blackgram

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
EXAMPLES = ("sh", "python", "sql")
PARSER = typer.main.get_command(app)

_SETTING_UP = re.compile(r"^(make|pip|source) .*$", re.MULTILINE)  # which has made these tests run
_NEEDS_NO_SHELL = re.compile(
    r"""^(blackgram (?:[^|<>$;&#'"\n]|'[^'\n]*'|"[^"$`\n]*")*)$""", re.MULTILINE
)
_SHELL_STATE = re.compile(r"^(cd |export |\w+=)", re.MULTILINE)
_TIMING = re.compile(r"\d[\d,.]* (?=s\b|tokens/s)")
_DECIMAL = re.compile(r"[-+]?\d+\.\d+")


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```([\w ]*)\n(.*?)^```$", read(page), re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    kind: str
    code: str
    shown: str | None = None
    varies: bool = False

    def run(self):
        """What it prints."""
        if self.kind == "sql":
            return _command("sql", self.code)
        if self.kind == "sh":
            return _shell(self.code)
        with redirect_stdout(io.StringIO()) as stdout:
            exec(self.code, {"__name__": "__main__"})
        return stdout.getvalue()

    def agrees_with(self, printed):
        options = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        return self.shown is None or doctest.OutputChecker().check_output(
            self._masked(self.shown), self._masked(printed), options
        )

    def _masked(self, text):
        text = re.sub("─+", "─", _TIMING.sub("TIME ", text))
        return _DECIMAL.sub("NUMBER", text) if self.varies else text


@cache
def examples(page):
    found, before = [], None
    for kind, text in blocks(page):
        if kind in EXAMPLES:
            found.append(Example(kind, _SETTING_UP.sub("", text)))
        elif kind.startswith("output"):
            assert before in EXAMPLES, f"In {page.name}, no example prints:\n{text}"
            found[-1] = Example(before, found[-1].code, text, varies=kind == "output varies")
        before = kind
    return [example for example in found if example.code.strip()]


def _command(*args):
    # typer would build the parser again for each command, which takes as long as most of them.
    with patch("typer.main.get_command", return_value=PARSER):
        outcome = blackgram(*args)
    assert outcome.code == 0, f"blackgram {shlex.join(args)}\n{outcome.stderr}"
    return outcome.stdout


def _shell(code):
    code, printed = code.replace("\\\n", " "), ""
    for part in [code] if _SHELL_STATE.search(code) else _NEEDS_NO_SHELL.split(code):
        if _NEEDS_NO_SHELL.fullmatch(part) and "\n" not in part:
            printed += _command(*shlex.split(part)[1:])
        elif part.strip():
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-ec", part], capture_output=True, text=True
            )
            assert done.returncode == 0, f"{part}\n{done.stderr}"
            printed += done.stdout
    return printed


class Reader:
    """Starts each page in a folder with the made-up corpora. Pages that begin alike share work."""

    def __init__(self, scratch):
        self.scratch = scratch
        self.finished = {}  # for a page's first examples: the folder after them, and the output

    def follow(self, page, folder):
        """Run the page's examples in the folder, and check what they print."""
        for corpus in DOCS.glob("*.csv"):
            shutil.copy(corpus, folder)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        with chdir(folder), patch.dict(os.environ, PATH=path):
            os.environ.pop("BLACKGRAM_DB", None)
            for example, start in zip(examples(page), _starts(page), strict=True):
                printed = self._run_once(example, start, folder)
                assert example.agrees_with(printed), (
                    f"{example.code}\nprints\n\n{printed}\nbut {page.name} shows\n\n{example.shown}"
                )

    def _run_once(self, example, start, folder):
        if start in self.finished:
            copy, printed = self.finished[start]
            shutil.copytree(copy, folder, dirs_exist_ok=True)
            return printed
        printed = example.run()
        if sum(start in _starts(page) for page in PAGES) > 1:
            copy = shutil.copytree(folder, self.scratch / str(len(self.finished)))
            self.finished[start] = copy, printed
        return printed


def _starts(page):
    """For each example, its code and all the code before it."""
    codes = tuple(example.code for example in examples(page))
    return [codes[: n + 1] for n in range(len(codes))]
