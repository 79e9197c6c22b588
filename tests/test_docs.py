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
from support.corpora import generated

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
SETTING_UP = re.compile(r"^(make|pip|source) .*$", re.MULTILINE)  # which has made these tests run
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def assert_parses(line):
    name, *args = shlex.split(line, comments=True)[1:]
    COMMANDS[name].make_context(name, args)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"sh", "sql", "python"} & {kind for kind, _ in blocks(page)}],
    ids=lambda page: page.name,
)
def test_a_pages_commands_and_queries_run(page, tmp_path):
    generated().write_csv(tmp_path / "posts.csv")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "BLACKGRAM_DB": "blackgram.duckdb"}
    for kind, code in blocks(page):
        if kind == "sql":
            Database(tmp_path / "blackgram.duckdb").sql(code)
        elif kind in ("sh", "python"):
            command = (
                ["bash", "-ec", SETTING_UP.sub("", code)]
                if kind == "sh"
                else [sys.executable, "-c", code]
            )
            done = subprocess.run(
                command, cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{code}\n{done.stderr}"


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
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    flags = {
        flag for one in COMMANDS.values() for p in one.params for flag in p.opts + p.secondary_opts
    }
    assert set(re.findall(r"`(--[a-z-]+)", text)) <= flags | {"--help"}
