"""The pages, in headless Chromium."""

import time

import duckdb
import polars as pl
import pytest
from selenium.webdriver import ActionChains, Keys

from blackgram import Database
from blackgram.reports.audit import run_page
from blackgram.reports.audit.experiment_page import difference_cell
from support.browser import find, overflow, texts, visit, wait_for
from support.cli import blackgram
from support.corpora import generated
from support.leaky import leaky
from support.models import styled_corpus
from support.readability import assert_readable
from support.senators import HOSTILE

FAMILY = "👩🏽\u200d🚀"
SCROLL_TABLE = """
const table = document.querySelector(".results .scrolls");
table.scrollLeft = 1000;
return table.scrollLeft;
"""


def test_search_hover_and_keyboard(browser, senate, tmp_path):
    assert blackgram("audit", "--html", tmp_path / "a.html", "--db", senate.path).code == 0
    visit(browser, tmp_path / "a.html")
    assert len(find(browser, "svg")) == 3 and not find(browser, "img")
    assert "32 of 32, drawn at random" in find(browser, "#sampling")[0].text
    find(browser, "#search")[0].send_keys("MAINE")
    (button,) = find(browser, "#authors button")
    button.click()
    assert find(browser, "#name")[0].text == "Cruz"
    ActionChains(browser).move_to_element(find(browser, ".overruled")[0]).perform()
    tip = find(browser, "#tip")[0].text.replace("\u2068", "").replace("\u2069", "")
    assert tip == "Removed by override 1 on “Contact:” (press office)."
    ActionChains(browser).scroll_by_amount(0, -2000).perform()
    wait_for(browser, "document.getElementById('tip').hidden")
    find(browser, "#ratio")[0].send_keys(Keys.HOME)
    assert find(browser, "#tally")[0].text == "Of the 64 sentences below: 8 removed"
    find(browser, "#reset")[0].click()
    assert find(browser, "#ratio-shown")[0].text == "0.25"


def test_hostile_text_stays_text(browser, hostile, tmp_path):
    visit(browser, hostile.audit_html(tmp_path / "a.html"))
    find(browser, "#search")[0].send_keys("onerror")
    find(browser, "#authors button")[0].click()
    for selector in ("#name", "article h3", "#documents", "#overrides"):
        assert any(HOSTILE in one.get_property("textContent") for one in find(browser, selector))
    assert len(find(browser, "svg")) == 3 and not find(browser, "img")
    assert browser.title == "blackgram: <b>[red]"


def test_a_page_that_would_be_too_large_samples_less_but_lists_every_author(
    browser, tmp_path, monkeypatch
):
    db = Database(tmp_path / "db.duckdb")
    db.run(generated(n_authors=30, n_documents=(3, 3)), selector="tfidf")
    monkeypatch.setattr(run_page, "SAMPLE_TOKENS", (600_000, 50))
    most = db.audit_html(tmp_path / "a.html").stat().st_size - 1
    monkeypatch.setattr(run_page, "MOST_BYTES", most)
    visit(browser, path := db.audit_html(tmp_path / "a.html"))
    assert path.stat().st_size <= most and len(find(browser, "#authors button")) == 30
    note = find(browser, "#sampling")[0].text
    assert "only 1 of the 30 have documents" in note and "only the 50 most revealing" in note
    find(browser, "#authors button")[1].click()
    find(browser, ".chip")[0].click()
    assert "no room" in texts(browser, "#tally")[0]
    assert browser.switch_to.active_element.text.startswith("No sentence on this page holds")


def test_the_experiment_page(browser, tmp_path):
    db = Database(tmp_path / "db.duckdb")
    unseen = styled_corpus(3, 6, prefix="new").with_columns(
        pl.col("author").replace("new-0", HOSTILE),
        pl.col("text") + f" <b>bold</b> {FAMILY}",
        pl.col("doc_id") + "_long" * 30,
    )
    unseen = unseen.with_columns(pl.col("author").replace("new-1", "author-1"))
    db.ingest(unseen, corpus="unseen")
    db.run(styled_corpus(4, 8), ratio=1 / 3)
    design = ("--unseen", "unseen", "--arms", "raw", "filtered", "--seeds", 1, "--steps", 4)
    flags = (*design, "--encoder", "bag", "--allow-overlap", "--threads", 1, "--db", db.path)
    assert blackgram("experiment", *flags, "--html", tmp_path / "no" / "e.html").code == 2
    assert db.status().models.is_empty()
    outcome = blackgram("experiment", *flags, "--html", tmp_path / "e.html")
    assert "filtered 0.333 " in outcome.stdout and "0.3333333" not in outcome.stdout
    next_second = time.time() + 1  # times are stored to the second
    assert_readable(browser, tmp_path / "e.html")

    rows = [row.text for row in find(browser, ".results tr")]
    raw = db.sql("from experiment_results where arm = 'raw'").row(0, named=True)
    assert rows[1].startswith("raw {davies_bouldin:.3f} {simrank:.3f} {accuracy:.3f}".format(**raw))
    assert rows[-1].startswith("filtered 0.333 − raw")
    assert [one.text for one in find(browser, "#maps h3")] == ["raw", "filtered 0.333"]
    assert len(find(browser, "svg")) == 7
    attended = [one.get_property("textContent") for one in find(browser, ".attention .text")]
    assert len(attended) == 6 and set(attended) <= set(unseen["text"])
    assert texts(browser, ".attended").count(FAMILY) == 6
    assert find(browser, "#documents .removed")
    header = find(browser, "header")[0].text
    assert "they share 1 author (author-1)" in header and "has not seen" not in header
    assert "experiment" in blackgram("drop", "run", "run-1", "--db", db.path).stderr

    db.drop("run", "run-1", force=True)
    time.sleep(max(0, next_second - time.time()))
    assert db.filter(ratio=0.1).name == "run-1"
    visit(browser, db.experiment_html(tmp_path / "e.html"))
    assert find(browser, ".results") and not find(browser, "#documents")
    for corpus in ("unseen", "reference"):
        db.drop("corpus", corpus, force=True)
    visit(browser, db.experiment_html(tmp_path / "e.html"), phone=True)
    assert [row.text for row in find(browser, ".results tr")] == rows
    assert find(browser, "header")[0].text == header and overflow(browser) == 0
    row_label = find(browser, ".difference th")[0]
    left = row_label.rect["x"]
    assert browser.execute_script(SCROLL_TABLE) > 0 and row_label.rect["x"] == left
    assert "One seed gives no interval" in texts(browser, "body")[0]

    with duckdb.connect(db.path) as connection:  # as if an earlier release had run two seeds
        connection.execute("update _store.experiments set n_seeds = 2, warnings = null")
    html = db.experiment_html(tmp_path / "e.html").read_text(encoding="utf-8")
    assert "kept no warnings" in html and "--allow-overlap" in html
    assert "mean of its 2 seeds" in html and "One seed" not in html


@pytest.mark.parametrize(
    ("difference", "high", "cell"),
    [
        (-0.0002, -0.0001, ("0.000", "± <0.001", False)),
        (0.05, 0.05, ("+0.050", "± 0", False)),
        (0.0204, 0.0405, ("+0.020", "± 0.020", False)),
        (-0.05, -0.03, ("-0.050", "± 0.020", True)),
        (0.05, None, ("+0.050", "", False)),
    ],
)
def test_a_difference_is_bold_only_if_its_printed_interval_shows_something(difference, high, cell):
    assert difference_cell(difference, high) == cell


def test_a_page_plots_the_leak_of_each_run(browser, tmp_path):
    db = Database(tmp_path / "db.duckdb", threads=1)
    db.run(leaky().with_columns(site=pl.col("author").str.head(1)), selector="tfidf", name="_paper")
    db.filter()
    db.leaks()
    visit(browser, db.audit_html(tmp_path / "audit.html"))
    assert {"raw", "_paper", "run-2"} <= set(texts(browser, "#leaks text"))
    assert find(browser, "#verdict") and find(browser, "#leak b")
    assert "by chance" in texts(browser, "#leak + .warning")[0]
    assert "or a column guesses at every document" in texts(browser, "#chance")[0]
