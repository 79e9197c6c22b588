"""The pages, in headless Chromium."""

import json
import re
import time

import polars as pl
import pytest
from selenium.webdriver import ActionChains, Keys

from blackgram import Database
from blackgram.audit import page
from support import browser as browsers
from support.cli import blackgram
from support.corpora import SMALL_BUCKETS, generated
from support.databases import copied, frames
from support.leaky import leaky
from support.models import styled_corpus
from support.senators import HOSTILE

# Every author's sampled sentences at a step of the slider, or as the page opens.
READ_ALL = """
const slider = document.getElementById("ratio"), read = [];
if (arguments[0] !== null) {
  slider.value = arguments[0];
  slider.dispatchEvent(new Event("input"));
}
for (const button of document.querySelectorAll("#authors button")) {
  button.click();
  for (const article of document.querySelectorAll("article")) {
    article.querySelectorAll(".text > span").forEach((span, position) => read.push([
      article.querySelector("bdi").textContent, position, span.classList.contains("removed"),
      span.dataset.reason, Array.from(span.querySelectorAll("u"), (u) => u.textContent).join(""),
    ]));
  }
}
return read;
"""


@pytest.fixture(scope="module")
def chromium():
    if not browsers.is_installed():
        pytest.skip("needs chromium and chromedriver")
    with browsers.chromium() as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []
    assert chromium.get_log("browser") == []  # errors, and whatever the page's policy blocked


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def assert_shows_the_latest_run(db, read):
    (removed,) = frames(db, "select doc_id, position, ngram from removed_sentences")
    reasons = {(doc_id, position): ngram for doc_id, position, ngram in removed.rows()}
    assert {goes for _, _, goes, _, _ in read} == {True, False}
    for doc_id, position, goes, reason, _ in read:
        assert goes == ((doc_id, position) in reasons)
        assert not goes or (reasons[doc_id, position] or "override") in reason
    doc_id = next(row[0] for row in read if row[4])
    for position, text, spans in (
        db.audit_document(doc_id).sentences["position", "text", "spans"].rows()
    ):
        marked = "".join(c for at, c in enumerate(text) if any(a <= at < b for a, b in spans))
        (underlined,) = [row[4] for row in read if row[:2] == [doc_id, position]]
        assert underlined.replace(" ", "") == marked.replace(" ", "")


@pytest.mark.parametrize("scope", ["corpus", "bucket", "author"])
def test_the_slider_shows_what_the_filter_would_do(browser, in_buckets, tmp_path, scope):
    db, corpus = copied(in_buckets, tmp_path), generated(n_authors=4, n_words=80)
    word, other = corpus["text"][0].split()[1].strip(".!?"), corpus["text"][9].split()[0]
    overrides = [
        {"action": "keep", "ngram": word, "match": "overlap"},
        {"action": "remove", "ngram": f"{other} {word}"},
        {"action": "keep", "ngram": "yours"},
        *({"action": "keep", "doc_id": doc_id, "position": 0} for doc_id in corpus["doc_id"][::2]),
        *(
            {"action": "remove", "doc_id": doc_id, "position": 1}
            for doc_id in corpus["doc_id"][::9]
        ),
    ]
    settings = SMALL_BUCKETS | {"scope": scope, "overrides": overrides}
    db.filter(ratio=0.225, **settings)
    browser.get(db.audit_html(tmp_path / "audit.html").as_uri())
    assert_shows_the_latest_run(db, browser.execute_script(READ_ALL, None))
    db.filter(ratio=0.55, **settings)
    assert_shows_the_latest_run(db, browser.execute_script(READ_ALL, 55))


def test_search_hover_and_keyboard(browser, senate, tmp_path):
    assert blackgram("audit", "--html", tmp_path / "a.html", "--db", senate.path).code == 0
    browser.get((tmp_path / "a.html").as_uri())
    assert [image.get_property("naturalWidth") > 0 for image in find(browser, "img")] == [True] * 3
    assert "32 of 32, drawn at random" in find(browser, "#sampling")[0].text
    find(browser, "#search")[0].send_keys("MAINE")
    (button,) = [one for one in find(browser, "#authors button") if one.is_displayed()]
    button.click()
    assert find(browser, "#name")[0].text == "Cruz"
    ActionChains(browser).move_to_element(find(browser, ".overruled")[0]).perform()
    assert find(browser, "#tip")[0].text == "Removed by override 1 on “Contact:” (press office)."
    find(browser, "#ratio")[0].send_keys(Keys.HOME)
    assert find(browser, "#tally")[0].text.startswith("8 of the 64 sentences")
    find(browser, "#reset")[0].click()
    assert find(browser, "#ratio-shown")[0].text == "0.25"


def test_hostile_text_stays_text(browser, hostile, tmp_path):
    browser.get(hostile.audit_html(tmp_path / "a.html").as_uri())
    find(browser, "#search")[0].send_keys("onerror")
    next(one for one in find(browser, "#authors button") if one.is_displayed()).click()
    for selector in ("#name", "article h3", "#documents", "#overrides"):
        assert any(HOSTILE in one.get_property("textContent") for one in find(browser, selector))
    assert [image.get_property("naturalWidth") > 0 for image in find(browser, "img")] == [True] * 3
    assert browser.title == "blackgram: <b>[red]"


def test_a_page_that_would_be_too_large_samples_less_and_says_so(tmp_path, monkeypatch):
    db = Database(tmp_path / "db.duckdb")
    db.run(generated(n_authors=30, n_documents=(3, 3)))
    monkeypatch.setattr(page, "SAMPLE_TOKENS", page.SAMPLE_TOKENS[::3])
    monkeypatch.setattr(page, "MOST_BYTES", 90_000)
    html = db.audit_html(tmp_path / "a.html").read_text(encoding="utf-8")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])
    assert len(html.encode()) <= 90_000 and len(data["authors"]) == 10
    assert "10 of the 30 authors" in html


def test_the_experiment_page(browser, tmp_path):
    db = Database(tmp_path / "db.duckdb")
    unseen = styled_corpus(3, 6, prefix="new").with_columns(
        pl.col("author").replace("new-0", HOSTILE), pl.col("text") + " <b>bold</b>"
    )
    db.ingest(unseen, corpus="unseen")
    db.run(styled_corpus(4, 8))
    design = ("--unseen", "unseen", "--arms", "raw", "filtered", "--seeds", 1, "--steps", 4)
    flags = (*design, "--threads", 1, "--db", db.path)
    assert blackgram("experiment", *flags, "--html", tmp_path / "no" / "e.html").code == 2
    assert db.status().models.is_empty()
    assert blackgram("experiment", *flags, "--html", tmp_path / "e.html").code == 0
    next_second = time.time() + 1  # times are stored to the second
    browser.get((tmp_path / "e.html").as_uri())

    rows = [row.text for row in find(browser, ".results tr")]
    raw = db.sql("from experiment_results where arm = 'raw'").row(0, named=True)
    assert rows[1].startswith("raw {davies_bouldin:.3f} {simrank:.3f} {accuracy:.3f}".format(**raw))
    assert rows[-1].startswith("filtered 0.3 − raw")
    assert [one.text for one in find(browser, "#maps h3")] == ["raw", "filtered 0.3"]
    assert [image.get_property("naturalWidth") > 0 for image in find(browser, "img")] == [True] * 7
    attended = [one.get_property("textContent") for one in find(browser, ".attention .text")]
    assert len(attended) == 6 and set(attended) <= set(unseen["text"])
    assert find(browser, "#documents .removed")
    assert "experiment" in blackgram("drop", "run", "run-1", "--db", db.path).stderr

    db.drop("run", "run-1", force=True)
    time.sleep(max(0, next_second - time.time()))
    assert db.filter(ratio=0.1).name == "run-1"
    browser.get(db.experiment_html(tmp_path / "e.html").as_uri())
    assert find(browser, ".results") and not find(browser, "#documents")
    for corpus in ("unseen", "reference"):
        db.drop("corpus", corpus, force=True)
    browser.get(db.experiment_html(tmp_path / "e.html").as_uri())
    assert [row.text for row in find(browser, ".results tr")] == rows


def test_a_clean_runs_page_shows_its_masks_and_plots_the_leak(browser, tmp_path):
    db = Database(tmp_path / "db.duckdb", threads=1)
    db.run(leaky(), preset="clean")
    browser.get(db.audit_html(tmp_path / "audit.html").as_uri())
    assert find(browser, "#leaks img")
    read = browser.execute_script(READ_ALL, None)
    removed, masked = (
        set(frame.rows())
        for frame in frames(
            db,
            *(f"select doc_id, position from {kind}_sentences" for kind in ("removed", "masked")),
        )
    )
    assert {why.split()[0] for *_, why, _ in read} >= {"Masked", "Removed", "Kept"}
    for doc_id, position, is_removed, why, _ in read:
        place = doc_id, position
        assert (is_removed, why.startswith("Masked")) == (place in removed, place in masked), why
