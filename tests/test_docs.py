"""The manual works as written. Each page's blocks run in order, in a folder with a posts.csv."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from blackgram import Database
from blackgram.cli import app
from support.cli import blackgram
from support.corpora import generated

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
SETTING_UP = re.compile(r"^(make|pip|source) .*$", re.MULTILINE)  # which has made these tests run
PLAIN_COMMAND = re.compile(r"^(blackgram [^|<>$;&#\n]*)$", re.MULTILINE)
SHELL_STATE = re.compile(r"^(cd |export |\w+=)", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"


def run_shell(code):
    """Commands that need no shell run in this process, which has the heavy libraries loaded."""
    code = SETTING_UP.sub("", code).replace("\\\n", " ")
    for part in [code] if SHELL_STATE.search(code) else PLAIN_COMMAND.split(code):
        if PLAIN_COMMAND.fullmatch(part):
            outcome = blackgram(*shlex.split(part)[1:])
            assert outcome.code == 0, f"{part}\n{outcome.stderr}"
        else:
            run("bash", "-o", "pipefail", "-ec", part)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def assert_parses(line):
    name, *args = shlex.split(line, comments=True)[1:]
    COMMANDS[name].make_context(name, args)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"sh", "sql", "python"} & {kind for kind, _ in blocks(page)}],
    ids=lambda page: page.name,
)
def test_a_pages_commands_and_queries_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("BLACKGRAM_DB", raising=False)
    generated().write_csv("posts.csv")
    for kind, code in blocks(page):
        if kind == "sql":
            Database().sql(code)
        elif kind == "python":
            run(sys.executable, "-c", code)
        elif kind == "sh":
            run_shell(code)


def test_commands_that_need_a_cluster_or_an_outside_corpus_parse():
    shown = "".join(code for page in PAGES for kind, code in blocks(page) if kind == "text")
    lines = re.findall(r"^blackgram .*", shown.replace("\\\n", " "), re.MULTILINE)
    assert lines
    for line in lines:
        assert_parses(line)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_in_the_manual_and_has_an_example_that_parses(name):
    assert f"`{name}`" in (ROOT / "docs" / "commands.md").read_text()
    examples = re.findall(r"blackgram .*", COMMANDS[name].help.partition("Example")[2])
    assert examples
    for example in examples:
        assert_parses(example)


@each_page
def test_links_lead_to_files_and_flags_exist(page):
    text = page.read_text()
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
    flags = {
        flag for one in COMMANDS.values() for p in one.params for flag in p.opts + p.secondary_opts
    }
    assert set(re.findall(r"`(?!torchrun)(?:[a-z-]+ )?(--[a-z-]+)", text)) <= flags | {"--help"}
