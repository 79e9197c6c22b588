"""The manual works as written, prints what it shows, and names only what exists."""

import re
import shlex
import tomllib

import pytest

from blackgram.settings.arms import ARMS
from blackgram.settings.encoders import BASELINES, ENCODERS
from blackgram.settings.metrics import METRICS
from support.manual import DOCS, PAGES, PARSER, ROOT, Example, Reader, blocks, examples, read

COMMANDS = PARSER.commands
WORKED_EXAMPLE = DOCS / "method.md"  # which test_worked_example.py follows
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return Reader(tmp_path_factory.mktemp("shared"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def assert_parses(line):
    name, *args = shlex.split(line, comments=True)[1:]
    COMMANDS[name].make_context(name, args)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if examples(page) and page != WORKED_EXAMPLE],
    ids=lambda page: page.name,
)
def test_a_pages_examples_run_and_print_what_it_shows(page, reader, tmp_path):
    reader.follow(page, tmp_path)


def test_only_timings_and_what_a_page_leaves_open_may_differ():
    exact = Example("sh", "", "Read 16 rows in 0.7 s: 0.25.\n...\n")
    assert exact.agrees_with("Read  16 rows in 12.0 s: 0.25.\nNext: filter\n")
    assert not exact.agrees_with("Read 17 rows in 0.7 s: 0.25.\n")
    assert not exact.agrees_with("Read 16 rows in 0.7 s: 0.26.\n")
    varying = Example("sh", "", "2 steps: loss 4.886\n", varies=True)
    assert varying.agrees_with("2 steps: loss 5.1\n")
    assert not varying.agrees_with("3 steps: loss 4.886\n")
    assert not varying.agrees_with("2 steps: loss nan\n")


def test_commands_that_need_a_cluster_or_an_outside_corpus_parse():
    shown = "".join(code for page in PAGES for kind, code in blocks(page) if kind == "text")
    lines = re.findall(r"^blackgram .*", shown.replace("\\\n", " "), re.MULTILINE)
    assert lines
    for line in lines:
        assert_parses(line)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_in_the_manual_and_has_an_example_that_parses(name):
    assert f"`{name}`" in read(DOCS / "commands.md")
    lines = re.findall(r"blackgram .*", COMMANDS[name].help.partition("Example")[2])
    assert lines
    for line in lines:
        assert_parses(line)


def test_every_arm_encoder_and_metric_is_in_the_manual():
    pages = {"commands.md": ARMS, "training.md": ENCODERS, "evaluation.md": BASELINES | METRICS}
    for page, names in pages.items():
        assert [name for name in names if f"| `{name}`" not in read(DOCS / page)] == [], page


@each_page
def test_links_lead_to_files_and_flags_exist(page):
    text = read(page)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
    flags = {
        flag for one in COMMANDS.values() for p in one.params for flag in p.opts + p.secondary_opts
    }
    assert set(re.findall(r"`(?!torchrun)(?:[a-z-]+ )?(--[a-z-]+)", text)) <= flags | {"--help"}


@each_page
def test_paths_into_the_code_exist(page):
    folders = "answers|api|audit|benchmarks|catalog|commands|etl|settings|sql|tests|training"
    text = re.sub(r"--- .* \(new\)|NNN/", "", read(page))
    paths = re.findall(rf"(?<![\w/.-])(?:{folders})/[\w/]*(?:\.\w+)?", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_map_of_the_code_has_the_layers_that_import_linter_holds():
    contracts = tomllib.loads(read(ROOT / "pyproject.toml"))["tool"]["importlinter"]["contracts"]
    assert ("text", "\n".join(contracts[0]["layers"]) + "\n") in blocks(DOCS / "code.md")


def test_the_changes_that_the_map_of_the_code_shows_fit_the_code():
    changes = [code.splitlines() for kind, code in blocks(DOCS / "code.md") if kind == "diff"]
    assert changes
    for heading, *lines in changes:
        if not heading.endswith("(new)"):
            present = read(ROOT / heading.removeprefix("--- ")).splitlines()
            assert [one for one in lines if one[0] in " -" and one[1:] not in present] == []
