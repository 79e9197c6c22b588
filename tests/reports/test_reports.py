"""The reports of attribute, verify, explore and zeta, in headless Chromium."""

import re

import polars as pl
import pytest
from matplotlib.image import imread

from blackgram import Database
from blackgram.reports.attribution import _along
from blackgram.reports.stretches import in_whole_words
from support.browser import find, texts, visit
from support.models import styled_corpus
from support.readability import assert_readable

NAMES = {"author-0": "שרה לוי (1)", "author-1": "\u202e" + "Unbroken" * 12, "author-2": "_anon"}


def with_long_names(corpus):
    long = pl.format(
        "https://example.org/{}{}{}", pl.lit("long/" * 8), "doc_id", pl.lit("_long" * 9)
    )
    return corpus.with_columns(pl.col("author").replace(NAMES), doc_id=long)


CORPUS = with_long_names(styled_corpus(3, 6))
MANY = with_long_names(styled_corpus(3, 22))  # too many for one sheet of paper
IS_UNKNOWN = pl.int_range(pl.len()) % 6 == 0
KNOWN, UNKNOWN = CORPUS.filter(~IS_UNKNOWN), CORPUS.filter(IS_UNKNOWN).drop("author")
SPLICES = UNKNOWN[:2].with_columns(text=pl.lit(" ".join([*UNKNOWN["text"]] * 2)))
REPORTS = {
    "attribute": lambda db, html: db.attribute(None, KNOWN, UNKNOWN, html=html),
    "rolling": lambda db, html: db.attribute(None, KNOWN, SPLICES, rolling=True, html=html),
    "verify": lambda db, html: db.verify(
        known=KNOWN[:5],
        unknown=UNKNOWN[:1],
        calibrate_on=styled_corpus(6, 6, prefix="o"),
        html=html,
    ),
    "explore": lambda db, html: db.explore(MANY, html=html),
    "zeta": lambda db, html: db.zeta(
        CORPUS, primary=NAMES["author-1"], secondary="_anon", segment_words=20, top=5, html=html
    ),
}


@pytest.mark.parametrize("command", REPORTS)
def test_a_report_is_one_file_that_fits_a_phone_and_paper(browser, tmp_path, command):
    REPORTS[command](Database(tmp_path / "db.duckdb", threads=1), tmp_path / "report.html")
    assert [one.name for one in tmp_path.iterdir()] == ["report.html"]
    assert_readable(browser, tmp_path / "report.html")
    assert not find(browser, "script") and "\u202e" not in texts(browser, "body")[0]
    assert command == "verify" or "_anon" in " ".join(texts(browser, "svg text"))
    ids = {one for one in texts(browser, "figure:first-of-type text") if re.search(r"…\d", one)}
    assert len(ids) == {"attribute": 3, "rolling": 2, "explore": MANY.height}.get(command, 0)
    if command == "verify":
        visit(browser, tmp_path / "report.html", phone=True)
        ratio = find(browser, "td.number")[0].rect
        assert ratio["x"] + ratio["width"] < 360
    assert bool(find(browser, ".slice")) == (command == "explore")
    assert not any("…" in one for one in texts(browser, ".warnings li") if "https" in one)


@pytest.mark.parametrize("command", ["attribute", "rolling"])
def test_an_answer_has_its_probability_and_runners_up_on_a_phone(browser, tmp_path, command):
    found = REPORTS[command](Database(tmp_path / "db.duckdb", threads=1), tmp_path / "report.html")
    visit(browser, tmp_path / "report.html", phone=True)
    assert all(one.rect["x"] + one.rect["width"] < 360 for one in find(browser, ".answers td"))
    assert len(find(browser, ".answers td:last-child")) == found.answers.height
    for row, ranks in (("first", found.rows.head(4)), ("last", found.rows.tail(4))):
        shown = texts(browser, f".answers tbody tr:{row}-child div")
        assert shown[0].endswith(f" {ranks['probability'][1]:.3f}")
        assert ranks["author"][0] is None or any("none of them" in one for one in shown)
    if command == "rolling":
        end = found.answers["end_char"][-1]
        assert end > 999 and any(f" to {end:,}: " in one for one in texts(browser, "h3"))


def test_the_text_at_a_change_is_in_whole_words():
    cut = {"left": "ds of one ha", "right": "nd and of anot"}
    assert in_whole_words(cut) == {"left": "of one", "right": "hand and of"}
    unspaced = {"left": "东" * 200, "right": "西" * 200}
    assert in_whole_words(unspaced) == unspaced


def test_a_text_of_one_window_is_drawn(tmp_path):
    found = Database(tmp_path / "db.duckdb").attribute(None, KNOWN, UNKNOWN[:1], rolling=True)
    figure = _along(found)
    assert {len(line.get_xdata()) for line in figure.axes[0].lines} == {1}
    figure.legends.clear()
    figure.axes[0].legend([], [])
    figure.savefig(tmp_path / "drawn.png")
    pixels = imread(tmp_path / "drawn.png")
    assert (pixels[..., 0] != pixels[..., 2]).any()  # the axes are grey
